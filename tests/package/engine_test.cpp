// <pleach/pleach.hpp>, used as a program outside pleach would use it.
#include <gtest/gtest.h>

#include <map>
#include <pleach/pleach.hpp>
#include <pleach/strategy.hpp>
#include <thread>
#include <variant>

#include "support.hpp"

namespace {

using pleach::Context;
using pleach::Error;
using pleach::Program;
using pleach::Term;

Program strategies(const std::string& text, pleach::ProgramOptions options = {}) {
  return Program::from_text("m.str", "module m imports libstratego-lib\nstrategies\n" + text, std::move(options));
}

class OnEngine : public testing::TestWithParam<pleach::Engine> {
 protected:
  static Context context_for(const Program& program) { return Context(program, {.engine = GetParam()}); }
};

TEST_P(OnEngine, AStrategySucceedsFailsAbortsOrExits) {
  const Context context(strategies("bump = map(inc)\n insist = with(bump)\n leave = <exit> 7"),
                        {.engine = GetParam(), .timeout = std::chrono::seconds(60)});
  const Term input = context.parse("[1,2]");
  EXPECT_EQ(context.run("bump", input).value().text(), "[2,3]");
  EXPECT_EQ(input.text(), "[1,2]");
  EXPECT_FALSE(context.run("bump", context.parse("[A]")));
  EXPECT_NE(context.last_failure().find("m.str:3:8: error: `bump` failed"), std::string::npos);
  EXPECT_EQ(error_of([&] { return context.run("insist", context.integer(1)); }).kind(), Error::Kind::aborted);
  EXPECT_EQ(error_of([&] { return context.run("leave", input); }).exit_status(), 7);
  EXPECT_TRUE(mentions(error_of([&] { return context.run("absent", input); }), "no strategy `absent`"));
  EXPECT_EQ(context.run("bump", input), context.parse("[2,3]"));
}

TEST_P(OnEngine, FilesCanBeDenied) {
  const ScratchFile file("kept", "text");
  const Context context(strategies("erase = remove-file"), {.engine = GetParam(), .allow_files = false});
  EXPECT_TRUE(mentions(error_of([&] { return context.run("erase", context.string(file.path)); }), "the file system"));
  EXPECT_EQ(file.text(), "text");
}

TEST_P(OnEngine, ALimitIsAnError) {
  const Context context(strategies("grow = ![<grow>]"), {.engine = GetParam(), .max_memory = 8 << 20});
  EXPECT_EQ(error_of([&] { return context.run("grow", context.integer(1)); }).kind(), Error::Kind::limit);
}

TEST_P(OnEngine, AContextOutlivesItsLimits) {
  const Context context(strategies("deep = ![<deep>]\n wide = repeat(![<id>, <conc-strings> (<copy-char> (3000, 65), "
                                   "\"b\")])\n leave = ?kept; <range> 100000 => many; <exit> 1; !(many, kept)\n"
                                   "names = !0; repeat(where(int-to-string; !<id>#([])); inc)\n"
                                   "fine = ![<range; length> 100000 | <id>]"),
                        {.engine = GetParam(), .max_memory = 8 << 20});
  const std::string text = "[F(1.5,\"" + std::string(5000, 'x') + R"("){A()},"short"])";
  std::vector<Term> kept(3, context.parse(text));
  kept.erase(kept.begin());
  kept[0] = kept[0].children()[0];
#ifdef __SANITIZE_ADDRESS__
  constexpr int rounds = 1;
#else
  constexpr int rounds = 3;
#endif
  for (int round = 0; round < rounds; ++round) {
    for (const char* name : {"deep", "wide", "names", "leave", "leave", "leave", "leave"}) {
      EXPECT_EQ(error_of([&] { return context.run(name, kept[1]); }).kind(),
                name[0] == 'l' ? Error::Kind::exited : Error::Kind::limit);
    }
    EXPECT_EQ(context.run("fine", kept[1]).value().text(), "[100000," + text.substr(1));
  }
  kept.pop_back();
  EXPECT_EQ(kept[0], context.parse(text).children()[0]);

  const Context rules(Program::from_text("r.trm", "deep(X) = f(deep(X), X); wide(X) = wide(c(X, X)); a = b;"),
                      {.engine = GetParam(), .max_memory = 8 << 20});
  for (const char* term : {"deep(a)", "wide(a)"}) {
    EXPECT_EQ(error_of([&] { return rules.reduce(rules.parse(term)); }).kind(), Error::Kind::limit);
    EXPECT_EQ(rules.reduce(rules.parse("f(a,a)")).text(), "f(b(),b())");
  }
}

TEST_P(OnEngine, ExternalStrategies) {
  const auto scale = [](const Term& term, std::span<const Term> factor) -> std::optional<Term> {
    if (term.integer() == 13) throw std::domain_error("unlucky");
    if (term.integer() == 14) return term.context().run("main", term);
    return term.integer() ? std::optional(term.context().integer(*term.integer() * *factor[0].integer()))
                          : std::nullopt;
  };
  const Context context =
      context_for(strategies("external scale(|by)\n main = map(try(scale(|3)))", {.externals = {{"scale", scale}}}));
  EXPECT_THROW(static_cast<void>(context.run("main", context.parse("[13]"))), std::domain_error);
  EXPECT_TRUE(mentions(error_of([&] { return context.run("main", context.parse("[14]")); }), "its own context"));
  EXPECT_EQ(context.run("main", context.parse("[1,A,2]")).value().text(), "[3,A(),6]");
}

TEST_P(OnEngine, RewriteRules) {
  const Context context = context_for(Program::from_text("double.trm", "twice(z) = z; twice(s(N)) = s(s(twice(N)));"));
  const Term result = context.reduce(context.parse("pair(twice(s(z)),twice(s(x)))"));
  EXPECT_EQ(result.text(), "pair(s(s(z())),s(s(twice(x()))))");
  EXPECT_EQ(context.reduce(context.make("twice", {result.children()[0]})).text(), "s(s(s(s(z()))))");
  EXPECT_EQ(error_of([&] { return context.reduce(context.parse("twice([])")); }).kind(), Error::Kind::rejected);
}

TEST_P(OnEngine, OrderAndRedexAreChosen) {
  const std::string rules = "f(X) = general; f(a) = special; first(X, Y) = X; spin = spin;";
  const auto reduced = [&](std::string_view term, pleach::Order order, pleach::Redex redex) {
    const Context context(Program::from_text("f.trm", rules, {.order = order}), {.engine = GetParam(), .redex = redex});
    return context.reduce(context.parse(term)).text();
  };
  EXPECT_EQ(reduced("f(a)", pleach::Order::textual, pleach::Redex::innermost), "general()");
  EXPECT_EQ(reduced("f(a)", pleach::Order::specificity, pleach::Redex::innermost), "special()");
  EXPECT_EQ(reduced("first(a,spin)", pleach::Order::textual, pleach::Redex::outermost), "a()");
}

TEST_P(OnEngine, StepsAreLimitedForEachRun) {
  const Context context(strategies("down = ?0 <+ dec; down"), {.engine = GetParam(), .max_steps = 100});
  for (int round = 0; round < 30; ++round) EXPECT_EQ(context.run("down", context.integer(5)), context.integer(0));
  EXPECT_GT(context.statistics().steps.value(), 5);
  EXPECT_EQ(error_of([&] { return context.run("down", context.integer(500)); }).kind(), Error::Kind::limit);
}

TEST_P(OnEngine, ProgressCanStopARun) {
  const auto stop = [](const pleach::Progress& progress) {
    if (progress.place) throw std::domain_error(progress.place());
  };
  const Context context(Program::from_text("spin.trm", "spin(X) = spin(X);"),
                        {.engine = GetParam(), .on_progress = stop});
  try {
    static_cast<void>(context.reduce(context.parse("spin(a)")));
    FAIL();
  } catch (const std::domain_error& stopped) {
    EXPECT_STREQ(stopped.what(), "spin.trm:1:1");
  }
}

TEST_P(OnEngine, JobsGoFromFilesToFiles) {
  const ScratchFile file("out.json");
  const std::string& output = file.path;
  int ends = 0;
  const pleach::JobOptions options{{.engine = GetParam()}, {}, [&](const pleach::Statistics&) { ++ends; }};
  const Program rules = Program::from_text("not.trm", "not(t) = f; not(f) = t;");
  perform(rules, pleach::ReduceJob{.terms = {"not(t)", "not(f)"}, .output = output}, options);
  EXPECT_EQ(file.text(), "f\nt\n");

  const Program program = strategies("main = Tl\n never = fail");
  perform(program, pleach::RunJob{.output = output, .arguments = {"a"}}, options);
  const pleach::RunJob failing{.strategy = "never", .output = output};
  EXPECT_EQ(error_of([&] { perform(program, failing, options); }).kind(), Error::Kind::aborted);
  EXPECT_TRUE(mentions(error_of([&] { perform(rules, failing, options); }), "holds rewrite rules"));
  EXPECT_EQ(file.text(), "[\"a\"]\n");
  EXPECT_EQ(ends, 3);
}

TEST_P(OnEngine, TramJobWarnsAndWrites) {
  const ScratchFile rules("rules.trm", "hi = str('h',str('i',eos)); never = X;");
  const ScratchFile subject("subject.trm", "hi");
  const ScratchFile output("out.txt");
  std::vector<std::string> warned_of;
  const pleach::JobOptions options{{.engine = GetParam()},
                                   [&](const pleach::Message& warning) { warned_of.push_back(warning.path); }};
  perform(pleach::TramJob{{"-P", rules.path, "-T", subject.path, "-r", "-S", output.path}}, options);
  EXPECT_EQ(output.text(), "hi");
  EXPECT_EQ(warned_of, std::vector{rules.path});

  const ScratchFile wrong("wrong.trm", "a = b;\nf(a = b;");
  const Error error = error_of([&] { perform(pleach::TramJob{{"-P", wrong.path}}, options); });
  EXPECT_EQ(error.messages().at(0).line, 2U);
}

TEST_P(OnEngine, TwoContextsOnTwoThreads) {
  const Program program = strategies("total = upto; foldr(!0, add)");
  std::array<std::int64_t, 2> totals{};
  {
    const auto work = [&](std::size_t which) {
      const Context context = context_for(program);
      totals.at(which) = context.run("total", context.integer(which == 0 ? 100'000 : 200'000))->integer().value();
    };
    const std::jthread first(work, 0);
    const std::jthread second(work, 1);
  }
  EXPECT_EQ(totals, (std::array<std::int64_t, 2>{5'000'050'000, 20'000'100'000}));
}

INSTANTIATE_TEST_SUITE_P(Each, OnEngine, testing::Values(pleach::Engine::vm, pleach::Engine::native));

TEST(Jobs, CheckNeedsNoMainAndCanStopAtSyntax) {
  const ScratchFile sound("sound.str", "module sound strategies twice(s) = s; s");
  EXPECT_TRUE(perform(pleach::CheckJob{sound.path}).empty());
  const ScratchFile unsound("unsound.str", "module unsound strategies main = absent");
  EXPECT_TRUE(mentions(error_of([&] { return perform(pleach::CheckJob{unsound.path}); }), "`absent` is not defined"));
  EXPECT_TRUE(perform(pleach::CheckJob{.path = unsound.path, .is_syntax_only = true}).empty());
}

TEST(Jobs, ConvertWritesWholeOrNotAtAll) {
  const ScratchFile input("in.json", "[1, 2.5]");
  const ScratchFile output("out.aterm", "old");
  const pleach::ConvertJob job{input.path, output.path};
  int calls = 0;
  const auto stop_after_a_block = [&] {
    if (++calls == 2) throw std::out_of_range("stop");
  };
  EXPECT_THROW(perform(job, stop_after_a_block), std::out_of_range);
  EXPECT_EQ(output.text(), "old");
  perform(job);
  EXPECT_EQ(output.text(), "[1,2.5]\n");
}

TEST(Programs, AllMistakesComeInOneError) {
  const Error error = error_of([] { return strategies("main = tyr(id); !x"); });
  EXPECT_TRUE(mentions(error, "m.str:3:8: error: the strategy `tyr`"));
  EXPECT_TRUE(mentions(error, "`x` is built but never matched"));
  ASSERT_EQ(error.messages().size(), 2);
  const pleach::Message& last = error.messages()[1];
  EXPECT_EQ(std::tuple(last.path, last.line, last.column), std::tuple("m.str", 3, 18));
  EXPECT_TRUE(mentions(error_of([] { return strategies("main = id", {.disabled_passes = {"x"}}); }), "no pass `x`"));
  EXPECT_TRUE(mentions(error_of([] { return Program::from_file("absent.rec"); }), "cannot read `absent.rec`"));
}

TEST(Terms, AreBuiltMatchedAndPrinted) {
  const Context context;
  const Term term =
      context.build("Add(<x>,[<x>,2.5]){Note}", {{"x", context.tuple({context.string("é\""), context.integer(-1)})}});
  EXPECT_EQ(term.text(), R"(Add(("é\"",-1),[("é\"",-1),2.5]){Note()})");
  EXPECT_EQ(context.parse(term.text(pleach::Format::json), pleach::Format::json), term);
  EXPECT_EQ(term.match("Add(<a>,[<a>,<b>])").value().at("b").real(), 2.5);
  EXPECT_FALSE(term.match("Add(<a>,[<b>,<a>])"));
  EXPECT_FALSE(term.match("Add(<a>,[<b>,2])"));
  EXPECT_EQ(term.annotations().at(0).name(), "Note");
  EXPECT_TRUE(mentions(error_of([&] { return context.parse("F(1,"); }), "<term>:1:2: error"));
}

TEST(Terms, CrossContextsOnlyByCopyingAndOutliveThem) {
  Term shared = Context().parse(R"(F("s",9223372036854775807){1.5})");
  const Context other;
  EXPECT_TRUE(mentions(error_of([&] { return other.list({shared}); }), "another context"));
  EXPECT_EQ(other.copy(shared).text(), shared.text());
  for (int level = 0; level < 100; ++level) shared = shared.context().tuple({shared, shared});
  const std::vector<Term> halves = other.copy(shared).children();
  EXPECT_EQ(halves[0].identity(), halves[1].identity());
}

TEST(Terms, TakeTheLibrarysStrategies) {
  const Context context;
  const auto bump = pleach::rule([&](const Term& term) {
    return term.integer() ? std::optional(context.integer(*term.integer() + 1)) : std::nullopt;
  });
  const Term term = context.parse(R"(F([1,G("s")],(2,A)){9})");
  const Term result = pleach::rewrite(pleach::everywhere(bump), term);
  EXPECT_EQ(result.text(), R"(F([2,G("s")],(3,A())){9})");
  EXPECT_EQ(result.children()[0].children()[1].identity(), term.children()[0].children()[1].identity());
}

struct Tree;
using Branch = std::shared_ptr<const Tree>;
enum class Colour : std::uint8_t { red, green };
struct Bud {};
struct Fruit {
  std::map<std::string, double> weights;
  std::optional<bool> is_ripe;
  Colour colour;
};
struct Stem {
  std::vector<Branch> branches;
};
struct Tree : std::variant<Bud, Fruit, Stem> {
  using variant::variant;
};

TEST(Jobs, CompileAndAnalysisNeedNoCommandLine) {
  const ScratchFile rules("loop.trm", "f(a) = f(a);");
  const ScratchFile ir("loop.ir");
  perform(Program::from_file(rules.path), pleach::CompileJob{ir.path, pleach::CompileJob::Product::ir});
  EXPECT_NE(ir.text(), "");
  EXPECT_TRUE(mentions(error_of([&] { perform(strategies("main = id"), pleach::CompileJob{ir.path}); }), "one name"));
  EXPECT_TRUE(mentions(error_of([&] { perform(Program::from_file(rules.path), pleach::CompileJob{rules.path}); }),
                       "would replace the rules"));

  const auto verdicts = perform(pleach::AnalysisJob{.path = rules.path, .confluence = true, .termination = true});
  ASSERT_EQ(verdicts.size(), 2);
  EXPECT_EQ(verdicts[0].answer, pleach::Verdict::Answer::yes);
  EXPECT_EQ(verdicts[1].answer, pleach::Verdict::Answer::no);
}

TEST(Conversion, GoesBothWaysAndNamesWhatDoesNotFit) {
  const Context context;
  const Term term = context.parse(R"(Stem([Bud,Fruit([("a",0.5)],Some(True),1),Fruit([],None,0)]))");
  const auto tree = pleach::from_term<Branch>(term);
  EXPECT_EQ(pleach::as<Fruit>(pleach::as<Stem>(tree)->branches[1])->weights.at("a"), 0.5);
  EXPECT_EQ(pleach::to_term(context, tree), term);
  EXPECT_TRUE(mentions(error_of([&] { return pleach::from_term<Branch>(context.parse("Stem([Bud(1)])")); }),
                       "`Tree`, found Bud(1)"));
  EXPECT_TRUE(mentions(error_of([&] { return pleach::from_term<Colour>(context.integer(256)); }), "found 256"));
  EXPECT_TRUE(mentions(error_of([&] { return pleach::to_term(context, Branch()); }), "null"));
}

TEST(Conversion, TakesAnyDepth) {
  const Context context;
  Term term = context.make("Bud");
  for (int level = 0; level < 30'000; ++level) term = context.make("Stem", {context.list({term})});
  auto tree = pleach::from_term<Branch>(term);
  EXPECT_TRUE(pleach::to_term(context, tree) == term);
  pleach::dispose(std::move(tree));
}

}  // namespace

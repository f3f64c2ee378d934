// Parsing and printing through <pleach/pleach.hpp>.
#include <gtest/gtest.h>

#include <pleach/pleach.hpp>
#include <thread>

namespace {

const std::string calc_path = "../examples/syntax/Calc.sdf3";

template <typename Work>
pleach::Message first_message_of(const Work& work) {
  try {
    work();
  } catch (const pleach::Error& failure) {
    return failure.messages().at(0);
  }
  return {.summary = "no error"};
}

TEST(Grammar, ParsesPrintsAndFormats) {
  const auto grammar = pleach::Grammar::from_file(calc_path);
  const pleach::Context context;
  EXPECT_EQ(grammar.parse(context, "print 1;").text(), R"(Program([Print([Num("1")])]))");
  EXPECT_EQ(grammar.parse(context, "-x", {.sort = "Exp"}).text(), R"(Neg(Var("x")))");
  EXPECT_EQ(grammar.print(context.parse(R"(Mul(Add(Var("a"), Num("1")), Var("b")))")), "(a + 1) * b");
  EXPECT_EQ(grammar.format("let x=(1) ;# one"), "let x = 1; # one\n");
}

TEST(Grammar, ErrorsHaveTheirPlaces) {
  const auto grammar = pleach::Grammar::from_text("g.sdf3", R"(module g context-free syntax E.Two = E E  E.X = "x")");
  const pleach::Context context;
  const pleach::Message wrong = first_message_of([&] { return grammar.parse(context, "xy", {"E", "in.txt"}); });
  EXPECT_EQ(std::tie(wrong.path, wrong.line, wrong.column), std::tuple("in.txt", 1U, 2U));
  EXPECT_EQ(first_message_of([&] { return grammar.parse(context, "xxx", {"E"}); }).summary, "this `E` is ambiguous");
  EXPECT_EQ(grammar.parse(context, "xxx", {.sort = "E", .allows_ambiguity = true}).name(), "amb");
  EXPECT_EQ(first_message_of([&] { return grammar.print(context.parse("Two(X(), 1)")); }).summary,
            "cannot print 1 as E");
  EXPECT_EQ(first_message_of([] { return pleach::Grammar::from_text("g.sdf3", "module g\nsyntax A = B"); }).line, 2U);
}

TEST(Grammar, ThreadsShareOne) {
  const auto grammar = pleach::Grammar::from_file(calc_path);
  std::vector<std::string> results(4);
  std::vector<std::jthread> threads;
  threads.reserve(results.size());
  for (std::string& result : results) {
    threads.emplace_back([&] {
      for (int round = 0; round < 20; ++round)
        result = grammar.print(grammar.parse(pleach::Context(), "print(1*2)+3;"));
    });
  }
  threads.clear();
  EXPECT_EQ(results, std::vector<std::string>(4, "print 1 * 2 + 3;"));
}

TEST(Grammar, AProgramUsesTheOriginsOfParsedTerms) {
  const auto program = pleach::Program::from_text(
      "m.str", "module m imports pleach/origins rules place: |[ $_ + $e ]| -> <origin-position> e",
      {.grammar = calc_path});
  for (const pleach::Engine engine : {pleach::Engine::vm, pleach::Engine::native}) {
    const pleach::Context context(program, {.engine = engine});
    const pleach::Term sum = pleach::Grammar::from_file(calc_path).parse(context, "1 +\n  x", {"Exp", "sum.calc"});
    EXPECT_EQ(context.run("place", sum)->text(), R"(("sum.calc",2,3))");
  }
}

}  // namespace

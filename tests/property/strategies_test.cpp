// Both engines, with every pass on and off, must agree with a plain interpreter and leave no term alive.
#include <gtest/gtest.h>
#include <unistd.h>

#include <map>
#include <set>

#include "../support.hpp"
#include "formats/aterm.hpp"
#include "partly_compiled.hpp"
#include "random_strategies.hpp"
#include "stratego/compile.hpp"
#include "trace/explanation.hpp"
#include "trace/page_trace.hpp"
#include "trace/text_trace.hpp"

namespace pleach::internal {
namespace {

stratego::Compiled compiled(const std::string& text, ir::Passes passes, trace::Detail detail = {}) {
  Diagnostics diagnostics = test::throwing_on_errors();
  return stratego::compile({"random.str", {}, {make_source("random.str", text)}}, {.passes = passes, .detail = detail},
                           diagnostics);
}

std::optional<std::string> outcome(exec::Session& session, SymbolId main, const std::string& input) {
  try {
    const Term result = session.run(main, [&](primitives::Host& host) {
      return read_aterm(make_source("input", input), host.heap(), host.symbols());
    });
    return text_written_by([&](Output& output) { write_aterm(result.word(), session.context().symbols(), output); });
  } catch (const Error& failure) {
    return std::string_view(failure.what()).starts_with("`with` failed") ? std::nullopt : std::optional(failure.what());
  }
}

/// With no `engine`, a random part of the program is compiled.
void check_sample(unsigned seed, std::optional<exec::EngineChoice> engine, ir::Passes passes) {
  const random_strategies::Sample sample = random_strategies::generate(seed);
  SCOPED_TRACE(formatted("seed {}, disabled passes {:#x}\n{}", seed, passes.disabled, sample.text));
  ir::Module made = compiled(sample.text, passes).module;
  const auto module = std::make_shared<const ir::Module>(seed % 4 == 0 ? test::through_archive(made) : std::move(made));
  const SymbolId main = *stratego::entry_symbol(*module->program, "main");
  std::optional<test::PartlyCompiled> part;
  if (!engine) part.emplace(*module, seed);
  // Without the pass `profile`, even a large sample is compiled before it runs.
  const exec::CompileOptions options{engine.value_or(exec::EngineChoice::vm), passes.without(ir::Pass::profile)};
  exec::Session session(
      exec::CompiledProgram::from_strategies(module, options, part ? std::optional(part->linked()) : std::nullopt));
  for (const random_strategies::Case& each : sample.cases) {
    ASSERT_EQ(outcome(session, main, each.input), each.result) << each.input;
    session.context().drop_grounds();
    ASSERT_EQ(session.context().heap().live_nodes(), 0) << each.input;
  }
}

TEST(RandomStrategies, VmAgreesWithEachPassOff) {
  for (unsigned seed = 0; seed < test::rounds(120) && !HasFailure(); ++seed) {
    for (const std::uint32_t disabled : {0U, 1U << seed % ir::pass_names.size(), seed * 2654435761U >> 8}) {
      check_sample(seed, exec::EngineChoice::vm, {disabled});
    }
  }
}

TEST(RandomStrategies, NativeCodeAgrees) {
  for (unsigned seed = 0; seed < test::rounds(6) && !HasFailure(); ++seed) {
    check_sample(seed, exec::EngineChoice::native, {seed % 2 == 0 ? 0 : seed * 2654435761U >> 8});
  }
}

TEST(RandomStrategies, TheEnginesAgreeWhenTheyCallEachOther) {
  for (unsigned seed = 200; seed < 200 + test::rounds(4) && !HasFailure(); ++seed) check_sample(seed, std::nullopt, {});
}

TEST(RandomStrategies, OptimisedNativeCodeAgrees) {
  for (unsigned seed = 100; seed < 100 + test::rounds(2) && !HasFailure(); ++seed) {
    check_sample(seed, exec::EngineChoice::native, {});
  }
}

/// What a run prints when everything is watched. Its results must be those of a plain run.
std::string watched_sample(unsigned seed, exec::EngineChoice engine, ir::Passes passes) {
  const random_strategies::Sample sample = random_strategies::generate(seed);
  SCOPED_TRACE(formatted("seed {}\n{}", seed, sample.text));
  stratego::Compiled program = compiled(sample.text, passes, trace::Detail::places);
  const SymbolId main = *stratego::entry_symbol(*program.module.program, "main");
  exec::Session session = test::session_for(
      std::move(program.module),
      {.engine = engine, .passes = passes.without(ir::Pass::profile), .detail = trace::Detail::places});
  std::vector<std::string> names;
  for (const trace::Site& site : session.context().program().watched) {
    if (site.is_attempt()) names.push_back(site.name);
  }
  std::string printed;
  const trace::Print print = [&](std::string_view text) { printed += text; };
  trace::Watch watch(session.context());
  watch.add<trace::TextTrace>(names, print);
  watch.add<trace::Explanation>(names, print);
  watch.add<trace::PageTrace>("/dev/null", "");
  for (const random_strategies::Case& each : sample.cases) {
    EXPECT_EQ(outcome(session, main, each.input), each.result) << each.input;
  }
  watch.report({});
  return printed;
}

TEST(RandomStrategies, WatchingChangesNoResultAndNoPassChangesWhatIsSeen) {
  for (unsigned seed = 0; seed < test::rounds(30) && !HasFailure(); ++seed) {
    const std::string plain = watched_sample(seed, exec::EngineChoice::vm, {~0U});
    EXPECT_NE(plain, "");
    EXPECT_EQ(watched_sample(seed, seed == 0 ? exec::EngineChoice::native : exec::EngineChoice::vm, {}), plain) << seed;
  }
}

TEST(RandomStrategies, EachFailureHasAPlaceOnThePage) {
  const std::string path = testing::TempDir() + formatted("pleach-failure-{}.html", ::getpid());
  std::size_t failures = 0;
  for (unsigned seed = 0; seed < test::rounds(10) && !HasFailure(); ++seed) {
    const random_strategies::Sample sample = random_strategies::generate(seed);
    stratego::Compiled program = compiled(sample.text, {}, trace::Detail::places);
    const SymbolId main = *stratego::entry_symbol(*program.module.program, "main");
    exec::Session session = test::session_for(std::move(program.module), {.engine = exec::EngineChoice::vm});
    for (const random_strategies::Case& each : sample.cases) {
      trace::Watch watch(session.context());
      watch.add<trace::PageTrace>(path, "");
      if (outcome(session, main, each.input).value_or("`").front() != '`') continue;
      watch.report(error(Code::failed, {}, "failed"));
      const std::string page = read_file(path);
      const std::size_t moments = page.find(R"("moments":[)");
      // No other number among the moments is -3.
      EXPECT_LT(page.find(",-3,", moments), page.find(']', moments)) << seed << ": " << each.input;
      ++failures;
    }
  }
  EXPECT_GT(failures, 0);
  std::remove(path.c_str());
}

TEST(RandomStrategies, TheProgramsReachEveryOutcomeAndInstruction) {
  std::set<ir::Op> seen;
  std::map<std::string, std::size_t> outcomes;
  bool fuses = false;
  for (unsigned seed = 0; seed < 20; ++seed) {
    const random_strategies::Sample sample = random_strategies::generate(seed);
    for (const random_strategies::Case& each : sample.cases) ++outcomes[each.result.value_or("with").substr(0, 1)];
    for (const ir::Function& function : compiled(sample.text, {}).module.functions) {
      fuses |= function.name == "normalise_step";
      for (const ir::Block& block : function.blocks) {
        for (const ir::Instruction& instruction : block.instructions) seen.insert(instruction.op);
      }
    }
  }
  using enum ir::Op;
  for (const ir::Op op : {closure, invoke, slot, load, store, update, all, one, some, abort, drop_node, ground}) {
    EXPECT_TRUE(seen.contains(op)) << static_cast<int>(op);
  }
  EXPECT_TRUE(fuses);
  EXPECT_GT(outcomes["F"], 400);
  EXPECT_GT(outcomes["B"], 100);
  EXPECT_GT(outcomes["w"], 0);
}

}  // namespace
}  // namespace pleach::internal

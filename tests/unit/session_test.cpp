#include <gtest/gtest.h>

#include <random>
#include <thread>

#include "../support.hpp"
#include "stratego/compile.hpp"

namespace pleach::internal {
namespace {

std::string repeated(std::string_view text, std::size_t times) {
  std::string result;
  for (std::size_t i = 0; i < times; ++i) result += text;
  return result;
}

class OnEachEngine : public testing::TestWithParam<exec::EngineChoice> {};

TEST_P(OnEachEngine, TermsTenMillionDeepAreComparedAndFreed) {
  const trs::Spec spec = test::load("deep.trm", R"(
    times(z, Y) = z;  times(s(X), Y) = plus(Y, times(X, Y));
    plus(z, Y) = Y;  plus(s(X), Y) = s(plus(X, Y));
    chain(z, T) = T;  chain(s(N), T) = chain(N, link(T));
    list(z, T) = T;  list(s(N), T) = list(N, cons(a, T));
    comb(z, T) = T;  comb(s(N), T) = comb(N, cons(T, box(N)));
    same(X, X) = yes;  same(X, Y) = no;
    ten = s(s(s(s(s(s(s(s(s(s(z))))))))));
    million = times(ten, times(ten, times(ten, times(ten, times(ten, ten)))));
  )");
  exec::Session session = test::session_for(spec, {.engine = GetParam()});
  const std::string depth = test::is_sanitized ? "million" : "times(ten, million)";
  for (const std::string shape : {"chain", "list", "comb"}) {
    EXPECT_EQ(test::normal_form(session, spec, formatted("same({0}({1}, a), {0}({1}, a))", shape, depth)), "yes");
    EXPECT_EQ(test::normal_form(session, spec, formatted("same({0}({1}, a), {0}({1}, b))", shape, depth)), "no");
    EXPECT_EQ(session.context().heap().live_nodes(), 0);
  }
}

TEST_P(OnEachEngine, AMemoSavesExponentialWork) {
  const trs::Spec spec = test::load("parity.trm", R"(
    odd(z) = no;  odd(s(z)) = yes;  odd(s(s(N))) = differ(odd(s(N)), odd(N));
    differ(X, X) = no;  differ(X, Y) = yes;
  )");
  exec::Session session = test::session_for(spec, {.engine = GetParam()});
  // Every third Fibonacci number is even.
  EXPECT_EQ(test::normal_form(session, spec, "odd(" + repeated("s(", 9000) + "z" + repeated(")", 9001)), "no");
  EXPECT_EQ(test::normal_form(session, spec, "odd(" + repeated("s(", 9001) + "z" + repeated(")", 9002)), "yes");
}

TEST_P(OnEachEngine, AMemoGivesUpBeforeItHoldsMuch) {
  // Each level has a copy of the list, which dies before the next level unless a memo holds it: 200 MB in all.
  const trs::Spec spec = test::load("copies.trm", R"(
    walk(nil) = done;  walk(c(T)) = both(walk(copy(T)), walk(nil));
    copy(nil) = nil;  copy(c(T)) = c(copy(T));  both(done, done) = done;
  )");
  ir::Passes passes;
  passes.disable(ir::Pass::counters);
  exec::Session session =
      test::session_for(spec, {.engine = GetParam(), .passes = passes}, {.max_memory = std::size_t{32} << 20});
  EXPECT_EQ(test::normal_form(session, spec, "walk(" + repeated("c(", 5000) + "nil" + repeated(")", 5001)), "done");
}

TEST_P(OnEachEngine, SessionsOnSeveralThreadsShareAProgram) {
  const trs::Spec spec = test::load("double.trm", "double(nil) = nil; double(c(T)) = c(c(double(T)));");
  const exec::CompiledProgram::Ptr program = exec::CompiledProgram::from_rules(spec.system, {.engine = GetParam()});
  std::array<std::string, 2> results;
  {
    std::vector<std::jthread> threads;
    threads.reserve(results.size());
    for (std::string& result : results) {
      threads.emplace_back([&] {
        exec::Session session(program);
        result = test::normal_form(session, spec, repeated("double(", 16) + "c(end)" + repeated(")", 16));
      });
    }
  }
  EXPECT_TRUE(results[0].starts_with(repeated("c(", 1 << 16) + "double("));
  EXPECT_EQ(results[0], results[1]);
  EXPECT_EQ(program->tiering().code() != nullptr, GetParam() == exec::EngineChoice::native);
}

TEST_P(OnEachEngine, OneSessionFallsBackToGeneralCodeWithoutTheOthers) {
  const trs::Spec spec = test::load("partial.rec", R"(
    REC-SPEC Partial
    SORTS
      B
    CONS
      yes : -> B
      no : -> B
    OPNS
      half : B -> B
    VARS
    RULES
      half(yes) -> no
    END-SPEC
  )");
  const exec::CompiledProgram::Ptr program = exec::CompiledProgram::from_rules(spec.system, {.engine = GetParam()});
  exec::Session stuck(program);
  exec::Session other(program);
  EXPECT_EQ(test::normal_form(stuck, spec, "half(no)"), "half(no)");
  EXPECT_EQ(test::normal_form(other, spec, "half(yes)"), "no");
  EXPECT_EQ(&stuck.context().program(), program->fallback_for({})->program().get());
  EXPECT_EQ(&other.context().program(), program->program().get());
  EXPECT_NE(program->program()->layouts, nullptr);
}

TEST_P(OnEachEngine, AListThatIsTooLongToPackKeepsTheOtherSortsPacked) {
  const trs::Spec spec = test::load("long.rec", R"(REC-SPEC Long
    SORTS Nat Bits
    CONS
      z : -> Nat
      s : Nat -> Nat
      end : -> Bits
      o : Bits -> Bits
      i : Bits -> Bits
    OPNS
      make : Nat -> Bits
      size : Bits -> Nat
    VARS
      N : Nat
      B : Bits
    RULES
      make(z) -> end
      make(s(N)) -> o(i(o(i(o(i(o(i(make(N)))))))))
      size(end) -> z
      size(o(i(o(i(o(i(o(i(B))))))))) -> s(size(B))
    END-SPEC)");
  exec::Session session = test::session_for(spec, {.engine = GetParam()});
  const auto is_packed = [&](const char* name) {
    return session.context().program().layouts->has_no_node(*spec.system.symbols.find(name, 1));
  };
  EXPECT_TRUE(is_packed("o"));
  const std::string eight = "s(s(s(s(s(s(s(s(z))))))))";
  EXPECT_EQ(test::normal_form(session, spec, "size(make(" + eight + "))"), eight);
  ASSERT_NE(session.context().program().layouts, nullptr);
  EXPECT_FALSE(is_packed("o"));
  EXPECT_EQ(test::normal_form(session, spec, "size(o(end))"), "size(o(end))");
}

TEST(Tiering, TheCompilerStartsOnlyAfterEnoughTimeOnTheVm) {
  for (const unsigned threads : {1, 2}) {
    // The name differs each time, so that the cache has nothing on the program.
    const trs::Spec spec = test::load("fresh.trm", formatted("f{}(a) = b;", std::random_device()()));
    const exec::CompiledProgram::Ptr program = exec::CompiledProgram::from_rules(spec.system, {.threads = threads});
    exec::Tiering& tiering = program->tiering();
    const auto compiles_after = [&](int milliseconds) {
      tiering.add_vm_time(std::chrono::milliseconds(milliseconds));
      std::this_thread::sleep_for(std::chrono::milliseconds(3));  // A poll right after another does nothing.
      tiering.poll();
      return tiering.is_compiling();
    };
    EXPECT_FALSE(compiles_after(100));
    EXPECT_EQ(compiles_after(200), threads == 1);
    EXPECT_TRUE(compiles_after(800) || tiering.code() != nullptr);
  }
}

TEST(Tiering, ARunThatNativeCodeTakesOverCountsItsStepsOnce) {
  // The number differs in each process, so that the code is not in the cache.
  const std::string text = formatted("module m imports strategolib strategies main = <repeat(not(?0); dec)> 1000; !{}",
                                     std::random_device()());
  Diagnostics diagnostics = test::throwing_on_errors();
  const ir::Module module =
      stratego::compile({"m.str", {}, {make_source("m.str", text)}}, {.counts_steps = true}, diagnostics).module;
  const auto statistics_on = [&](exec::EngineChoice engine) {
    const auto program = exec::CompiledProgram::from_strategies(module, {.engine = engine, .counts_steps = true});
    exec::Session session(program);
    // The input is made after the session has chosen the VM, so the native code arrives in the middle of the run.
    static_cast<void>(session.run(*stratego::entry_symbol(*module.program, "main"), [&](primitives::Host& host) {
      program->tiering().add_vm_time(std::chrono::seconds(1));
      while (engine != exec::EngineChoice::vm && program->tiering().code() == nullptr) {
        program->tiering().poll();
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
      }
      host.context().interrupt();
      return Term(host.heap(), empty_list);
    }));
    return session.statistics();
  };
  const api::Statistics tiered = statistics_on(exec::EngineChoice::automatic);
  EXPECT_EQ(tiered.engine, "vm, then native");
  EXPECT_EQ(tiered.steps, statistics_on(exec::EngineChoice::vm).steps);
}

INSTANTIATE_TEST_SUITE_P(Engines, OnEachEngine, testing::Values(exec::EngineChoice::vm, exec::EngineChoice::native),
                         [](const auto& each) { return each.param == exec::EngineChoice::vm ? "Vm" : "Native"; });

}  // namespace
}  // namespace pleach::internal

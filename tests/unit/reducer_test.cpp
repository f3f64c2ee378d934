#include <gtest/gtest.h>

#include <thread>

#include "../support.hpp"

namespace pleach::internal {
namespace {

std::string repeated(std::string_view text, std::size_t times) {
  std::string result;
  for (std::size_t i = 0; i < times; ++i) result += text;
  return result;
}

class OnEachEngine : public testing::TestWithParam<EngineChoice> {};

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
  Reducer reducer(spec.system, {.engine = GetParam()});
  const std::string depth = test::is_sanitized ? "million" : "times(ten, million)";
  for (const std::string shape : {"chain", "list", "comb"}) {
    EXPECT_EQ(test::normal_form(reducer, spec, formatted("same({0}({1}, a), {0}({1}, a))", shape, depth)), "yes");
    EXPECT_EQ(test::normal_form(reducer, spec, formatted("same({0}({1}, a), {0}({1}, b))", shape, depth)), "no");
    EXPECT_EQ(reducer.context().heap().live_nodes(), 0);
  }
}

TEST_P(OnEachEngine, AMemoSavesExponentialWork) {
  const trs::Spec spec = test::load("parity.trm", R"(
    odd(z) = no;  odd(s(z)) = yes;  odd(s(s(N))) = differ(odd(s(N)), odd(N));
    differ(X, X) = no;  differ(X, Y) = yes;
  )");
  Reducer reducer(spec.system, {.engine = GetParam()});
  // Every third Fibonacci number is even.
  EXPECT_EQ(test::normal_form(reducer, spec, "odd(" + repeated("s(", 9000) + "z" + repeated(")", 9001)), "no");
  EXPECT_EQ(test::normal_form(reducer, spec, "odd(" + repeated("s(", 9001) + "z" + repeated(")", 9002)), "yes");
}

TEST_P(OnEachEngine, AMemoGivesUpBeforeItHoldsMuch) {
  // Each level has a copy of the list, which dies before the next level unless a memo holds it: 200 MB in all.
  const trs::Spec spec = test::load("copies.trm", R"(
    walk(nil) = done;  walk(c(T)) = both(walk(copy(T)), walk(nil));
    copy(nil) = nil;  copy(c(T)) = c(copy(T));  both(done, done) = done;
  )");
  ir::Passes passes;
  passes.disable(ir::Pass::counters);
  Reducer reducer(spec.system, {.engine = GetParam(), .passes = passes, .max_memory = std::size_t{32} << 20});
  EXPECT_EQ(test::normal_form(reducer, spec, "walk(" + repeated("c(", 5000) + "nil" + repeated(")", 5001)), "done");
}

TEST_P(OnEachEngine, ReducersOnSeveralThreadsShareNothing) {
  const trs::Spec spec = test::load("double.trm", "double(nil) = nil; double(c(T)) = c(c(double(T)));");
  std::array<std::string, 2> results;
  {
    std::vector<std::jthread> threads;
    threads.reserve(results.size());
    for (std::string& result : results) {
      threads.emplace_back([&] {
        Reducer reducer(spec.system, {.engine = GetParam()});
        result = test::normal_form(reducer, spec, repeated("double(", 16) + "c(end)" + repeated(")", 16));
      });
    }
  }
  EXPECT_TRUE(results[0].starts_with(repeated("c(", 1 << 16) + "double("));
  EXPECT_EQ(results[0], results[1]);
}

INSTANTIATE_TEST_SUITE_P(Engines, OnEachEngine, testing::Values(EngineChoice::vm, EngineChoice::native),
                         [](const auto& each) { return each.param == EngineChoice::vm ? "Vm" : "Native"; });

}  // namespace
}  // namespace pleach::internal

// The tests of a Stratego module, written `STRATEGY => TERM`, `STRATEGY fails` or `STRATEGY fails with "TEXT"`. Each
// STRATEGY and each TERM is compiled as an extra strategy of the program.
#pragma once

#include "api/jobs/testing/suite.hpp"
#include "stratego/syntax/tree.hpp"

namespace pleach::internal::testing {

struct StrategyTest {
  WrittenTest strategy;
  bool must_fail;
  std::optional<std::string> message;  // The TEXT of `fails with "TEXT"`, which the error must contain.
  std::string name;                    // Has a blank, so it cannot clash with a strategy of the user's.

  [[nodiscard]] std::string expectation_name() const { return "expectation of the " + name; }
};

[[nodiscard]] std::vector<StrategyTest> read_strategy_tests(const std::vector<WrittenTest>& tests);

/// Adds to `module` the definition of the test's expectation, if it has one, and then that of its strategy. Returns
/// false if it has reported a mistake instead.
bool add_test(const StrategyTest& test, stratego::syntax::Module& module, Diagnostics& diagnostics);

struct TestOutcome {
  std::optional<Term> term;
  std::string message = {};  // The error that aborted the run. Empty after ordinary failure.
  std::string report = {};
};

/// Applies the strategy `name` to a borrowed term, by default the empty tuple. Throws Error at a limit.
[[nodiscard]] TestOutcome apply_test(const std::string& name, exec::Session& session, std::optional<Word> input = {});

/// Returns lines that say how `given` differs from what the test expects, or an empty string if it passes.
[[nodiscard]] std::string judge(const StrategyTest& test, const TestOutcome& given, exec::Session& session);

}  // namespace pleach::internal::testing

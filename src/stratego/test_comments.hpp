// The tests in the comments of a Stratego module.
#pragma once

#include "stratego/syntax/tree.hpp"
#include "support/written_tests.hpp"

namespace pleach::internal::stratego {

/// Warns of any other comment that looks like a test.
[[nodiscard]] std::vector<testing::WrittenTest> tests_in(const Source& source, Diagnostics& diagnostics);

/// Returns the strategy of each test that parses, with any `=> TERM` and without any `fails`.
[[nodiscard]] std::vector<syntax::Node> strategies_in_tests(const Source& source);

}  // namespace pleach::internal::stratego

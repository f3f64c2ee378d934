// Lints one file with any number of modules.
//
// The file is parsed once. Each rule is tried only on the nodes that have the kind and the words of its pattern, and
// only those nodes become terms. So a further rule costs little more than a search for a word.
#pragma once

#include "codemod/job/rule_session.hpp"

namespace pleach::internal::codemod {

/// A finding as it is reported.
struct Report {
  const LintRule* rule;
  Range range;
  std::string message;
  bool is_fixable;
};

struct Linted {
  Source source;                 // The text that the findings are in, which is new if any were fixed.
  std::vector<Report> findings;  // In source order.
};

/// What a thread lends to the linting of each file.
struct LintTools {
  std::function<RuleSession&(const Rules&)> session_for;
  PrintingStack& stack;
  const Deadline& deadline;
};

/// With `fixes`, applies the fixes and repeats on the new text, before it reports. Writes no file.
[[nodiscard]] Linted lint_file(const Source& source, const std::deque<Rules>& modules, bool fixes,
                               const LintTools& tools, Outcome& outcome);

/// For each of `findings`, which lint_file() has reported in `source`, returns the text with that one fix. A text is
/// null if the fix is not safe, or changes nothing.
[[nodiscard]] std::vector<Source> separate_fixes(const Source& source, std::span<const Report> findings,
                                                 const std::deque<Rules>& modules, const LintTools& tools,
                                                 Outcome& outcome);

}  // namespace pleach::internal::codemod

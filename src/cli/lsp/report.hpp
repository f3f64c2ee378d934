// What a check has found, in the checked text and in the files that it depends on.
#pragma once

#include "cli/lsp/workspace.hpp"

namespace pleach::internal::lsp {

/// The values are those of LSP.
enum class Level : std::uint8_t { error = 1, warning, information };

/// A diagnostic of pleach, or a finding of a lint rule.
struct Problem {
  Diagnostic diagnostic;
  Level level = diagnostic.severity == Severity::error ? Level::error : Level::warning;
  std::string code = std::string(name_of(diagnostic.code));  // For a finding, the name of its rule.
  std::optional<std::size_t> fixable_finding = {};           // An index into the findings of the text.
};

struct Report {
  using Ptr = std::shared_ptr<const Report>;

  std::vector<Problem> problems = {};
  Program::Ptr program = {};  // The program that was checked, if the text is in a front end's language.

  void add(const std::vector<Diagnostic>& diagnostics) {
    for (const Diagnostic& each : diagnostics) problems.push_back({each});
  }

  /// Adds the mistakes in the grammar or the rules that a text is checked by, and an error that explains, on the text
  /// itself, why it is not checked. `what` names the culprit.
  void add_obstacles(const std::vector<Diagnostic>& mistakes, std::string_view what) {
    add(mistakes);
    const auto first = std::ranges::find(mistakes, Severity::error, &Diagnostic::severity);
    if (first == mistakes.end() || !first->span.file) return;
    add({error(first->code, {}, "this file is not checked, because of an error in {}", what)
             .see(first->span, first->message)});
  }
};

}  // namespace pleach::internal::lsp

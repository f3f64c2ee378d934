// Lints texts in memory, one after another, as an editor needs. The rules are compiled once for each language.
//
// They run on the VM, may use no files, and write to no stream. A module with a `gather` is left out, because from one
// file alone it would draw wrong conclusions.
#pragma once

#include "codemod/job/language_rules.hpp"
#include "codemod/job/worker.hpp"

namespace pleach::internal::codemod {

class TextLinter {
 public:
  /// `rules` is a module or a folder, as for lint_modules(). The limits in `context` apply to each call.
  TextLinter(const std::string& rules, const api::ProgramOptions& program, const api::ContextOptions& context,
             Diagnostics& diagnostics);

  /// Compiles the rules for `language` unless that is done, and returns whether any are for it. If they have mistakes,
  /// reports those and throws Rejected.
  bool prepare(const Table& language, Diagnostics& diagnostics);

  // The next two need a language that prepare() has accepted. They throw Error if the rules fail or reach a limit.

  /// See lint_file().
  [[nodiscard]] Linted lint(const Source& source, const Table& language, bool fixes);
  /// See separate_fixes().
  [[nodiscard]] std::vector<Source> fix_each(const Source& source, const Table& language,
                                             std::span<const Report> findings);

  /// Returns what the rules have printed since the last call, and the names of the modules that were left out.
  [[nodiscard]] std::string take_log() { return std::exchange(log_, {}); }

 private:
  void run(const std::function<void(Outcome&)>& work);

  Job job_;
  RulesByLanguage rules_;  // Has an entry for each language that was prepared, even if no rules are for it.
  GatheredResults nothing_gathered_;
  std::atomic<bool> is_cancelled_ = false;
  Worker worker_{job_, &nothing_gathered_, is_cancelled_};
  std::string log_;
};

}  // namespace pleach::internal::codemod

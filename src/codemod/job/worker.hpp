// The work of one thread of a job: it reads, parses, rewrites and prints one file at a time.
#pragma once

#include <map>

#include "codemod/job/checker.hpp"
#include "codemod/job/lint.hpp"

namespace pleach::internal::codemod {

class Worker {
 public:
  /// If `gathered` is null, the worker runs `gather`, and otherwise the job itself.
  Worker(const Job& job, const GatheredResults* gathered, const std::atomic<bool>& is_cancelled)
      : job_(job), gathered_(gathered), is_cancelled_(is_cancelled) {}

  /// Applies `modules` to the file at `path`, or to `input` if that is set. An error is not thrown, but becomes the
  /// `skip_reason` of the outcome.
  [[nodiscard]] Outcome process(const SourcePath& path, const std::optional<SourceText>& input,
                                const std::deque<Rules>& modules);

  /// Runs `work` under the limits for one file. An error becomes the `skip_reason` of the outcome.
  [[nodiscard]] Outcome attempt(const std::function<void(Outcome&)>& work);

  /// What lint_file() needs, for use within attempt().
  [[nodiscard]] LintTools lint_tools();

  /// Whether the user has answered that the job should stop.
  [[nodiscard]] bool has_quit() const { return has_quit_; }

 private:
  [[nodiscard]] RuleSession& session_for(const Rules& rules);
  [[nodiscard]] PrintingStack& stack() { return stack_ ? *stack_ : stack_.emplace(); }
  void gather(const SourceText& file, const std::deque<Rules>& modules, Outcome& outcome);
  void lint(const SourceText& file, const std::deque<Rules>& modules, Outcome& outcome);
  void apply(const SourceText& file, const Rules& rules, Outcome& outcome);
  void apply_by_grammar(const SourceText& file, const Rules& rules, Outcome& outcome);
  void list(const SourceText& file, const std::vector<Match>& matches, Outcome& outcome) const;
  void deliver(const SourceText& file, const Printed& result, Outcome& outcome) const;
  void verify(const SourceText& file, std::string_view extension, std::string_view result);

  const Job& job_;
  const GatheredResults* gathered_;
  const std::atomic<bool>& is_cancelled_;
  Deadline deadline_;
  std::optional<PrintingStack> stack_;
  std::optional<Checker> checker_;
  std::map<const Rules*, RuleSession> sessions_;
  bool has_quit_ = false;
};

}  // namespace pleach::internal::codemod

// The work of one thread of a job: it reads, parses, rewrites and prints one file at a time.
#pragma once

#include <map>

#include "codemod/job/checker.hpp"
#include "codemod/job/job.hpp"
#include "platform/source_text.hpp"

namespace pleach::internal::codemod {

/// A file's new text, which is not written until the `--verify` command has judged all files.
struct PendingWrite {
  SourceText file;
  std::string text;
};

/// What became of one file.
struct Outcome {
  bool was_parsed = false;
  bool is_affected = false;
  std::size_t matches = 0;
  std::string output = {};
  std::string error_output = {};
  std::optional<Diagnostic> skip_reason = {};  // Set if the file was skipped.
  std::vector<Diagnostic> left_sites = {};
  std::optional<std::string> syntax_error = {};  // The first syntax error, as `path:line:column`.
  std::optional<PendingWrite> pending = {};
  bool ran_on_vm = false;
  bool ran_natively = false;
  exec::Seconds running = {};
  std::size_t memory = 0;
};

class Worker {
 public:
  Worker(const Job& job, const std::atomic<bool>& is_cancelled);
  ~Worker();

  /// Applies `rules` to the file at `path`, or to `input` if that is set. An error is not thrown, but becomes the
  /// `skip_reason` of the outcome.
  [[nodiscard]] Outcome process(const SourcePath& path, const std::optional<SourceText>& input, const Rules& rules);

 private:
  struct LanguageSession;

  [[nodiscard]] LanguageSession& session_for(const Rules& rules);
  [[nodiscard]] static Term run(LanguageSession& current, const Rules& rules, Word term, Outcome& outcome);
  void apply(const SourceText& file, const Rules& rules, Outcome& outcome);
  void apply_by_grammar(const SourceText& file, const Rules& rules, Outcome& outcome);
  void list(const SourceText& file, const std::vector<Match>& matches, Outcome& outcome) const;
  void deliver(const SourceText& file, const Printed& result, Outcome& outcome) const;
  void verify(const SourceText& file, std::string_view extension, std::string_view result);

  const Job& job_;
  const std::atomic<bool>& is_cancelled_;
  Deadline deadline_;
  std::optional<PrintingStack> stack_;
  std::optional<Checker> checker_;
  std::map<const Rules*, std::unique_ptr<LanguageSession>> sessions_;
};

}  // namespace pleach::internal::codemod

// One thread's share of a job: it reads, parses, rewrites and prints a file at a time.
#pragma once

#include <map>

#include "codemod/files/source_text.hpp"
#include "codemod/job/checker.hpp"
#include "codemod/job/job.hpp"

namespace pleach::internal::codemod {

/// Rules, and their native code once there is some.
struct SharedRules {
  SharedRules(const RuleSource& source, const Language& language, Diagnostics& diagnostics)
      : rules(source, language, diagnostics) {}

  Rules rules;
  std::atomic<const detail::Module*> code = nullptr;
  std::atomic<double> seconds = 0;  // That they have run for.
};

/// A result that is not written yet.
struct PendingWrite {
  SourceText file;
  std::string text;
};

struct Outcome {
  bool was_parsed = false;
  bool is_affected = false;
  std::size_t matches = 0;
  std::string output = {};
  std::string error_output = {};
  std::optional<Diagnostic> trouble = {};
  std::vector<Diagnostic> left_sites = {};
  std::optional<std::string> syntax_error = {};  // The place of the first.
  std::optional<PendingWrite> pending = {};
  std::size_t memory = 0;
};

class Worker {
 public:
  Worker(const Job& job, const std::atomic<bool>& is_called_off);
  ~Worker();

  /// Whatever goes wrong with the file is part of the outcome. It reads the file unless `input` has its text.
  [[nodiscard]] Outcome process(const SourcePath& path, const std::optional<SourceText>& input, SharedRules& shared);

 private:
  struct Machine;

  void apply(const SourceText& file, SharedRules& shared, Outcome& outcome);
  void deliver(const SourceText& file, const Printed& result, Outcome& outcome) const;
  void verify(const SourceText& file, const Table& language, std::string_view result);

  const Job& job_;
  const std::atomic<bool>& is_called_off_;
  Deadline deadline_;
  std::optional<PrintingStack> stack_;
  std::optional<Checker> checker_;
  std::map<const SharedRules*, std::unique_ptr<Machine>> machines_;
};

}  // namespace pleach::internal::codemod

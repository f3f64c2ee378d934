// Applies rules to many files, on several threads. The output and its order do not depend on the number of threads.
#pragma once

#include <pleach/engine/source_jobs.hpp>

#include "codemod/files/selection.hpp"
#include "codemod/rules/rules.hpp"

namespace pleach::internal::codemod {

constexpr exec::Seconds default_timeout{60};

struct Job {
  std::vector<RuleSource> modules;  // Only a lint job has more than one.
  Selection selection = {};
  bool reads_stdin = false;  // The input is stdin and not files. `selection` names its language.
  /// Writes the files, or the whole result for stdin. Otherwise the output is a diff. A lint job then writes its fixes.
  bool writes = false;
  bool is_json = false;
  api::LintJob::Format format = {};
  std::optional<std::string> checker = {};  // A shell command that must accept each result.
  /// If set, it decides on each change, and the job runs on the caller's thread.
  std::function<api::RewriteJob::Answer(std::string_view diff)> ask = {};
  std::vector<std::string> gathered_from = {};  // Files with the results of `gather`, which then does not run.
  std::optional<std::string> gathers_to = {};   // The job only runs `gather`, and writes the results there.
  api::WatchOptions watch = {};
  unsigned threads = 1;
  exec::Seconds timeout = default_timeout;  // The processor time for each file.
  exec::Limits limits = {};                 // The limits other than on time, also for each file.

  [[nodiscard]] Purpose::Mode mode() const { return modules[0].purpose.mode; }
};

/// Callbacks that are called on the thread that runs the job. An exception from one ends the job, with no file half
/// written.
struct Observers {
  std::function<void(std::string_view)> on_output;
  std::function<void(std::string_view)> on_error_output;  // Receives what the rules write to stderr.
  std::function<void(const Diagnostic&)> on_file_message;
  std::function<void(const api::Progress&)> on_progress;
};

using Summary = api::SourceJob::Summary;

/// Runs `job`. Reports mistakes in the rules to `diagnostics`, and after such an error throws Rejected without having
/// touched any file.
[[nodiscard]] Summary perform(const Job& job, const Observers& observers, Diagnostics& diagnostics);

}  // namespace pleach::internal::codemod

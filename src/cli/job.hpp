// What the commands that run rules share: a reducer that shows its progress, and a place for results.
#pragma once

#include "cli/console.hpp"
#include "cli/options.hpp"
#include "formats/output.hpp"
#include "source/file.hpp"

namespace pleach::cli {

/// Throws Error if writing to `output` would replace one of the files that the rules came from.
void refuse_to_overwrite(const std::string& output, const std::vector<Source>& sources);

class Job {
 public:
  Job(ir::RuleSystem system, const RunOptions& options, Console& console);
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;

  /// Reports the statistics if they were asked for, also after a failure.
  ~Job();

  [[nodiscard]] Reducer& reducer() { return reducer_; }
  [[nodiscard]] const SymbolTable& symbols() { return reducer_.context().symbols(); }

  /// What the progress line says.
  void describe(std::string activity) { activity_ = std::move(activity); }

  /// A buffer in front of `file`, which the time limit and signals can stop.
  [[nodiscard]] Output output_to(AtomicFile& file);

  /// Called now and then while rules run.
  void while_waiting(std::function<void()> action) { while_waiting_ = std::move(action); }

 private:
  ReduceSettings with_progress(ReduceSettings settings);

  Console& console_;
  bool show_statistics_;
  std::string activity_ = "reducing";
  std::function<void()> while_waiting_;
  Reducer reducer_;
};

}  // namespace pleach::cli

// What the commands that run rules share: a reducer or a runner that shows its progress, and a place for results.
#pragma once

#include "cli/console.hpp"
#include "cli/options.hpp"
#include "formats/output.hpp"
#include "reduce/reducer.hpp"
#include "source/file.hpp"

namespace pleach::cli {

/// Throws Error if writing to `output` would replace one of the files that the rules came from.
void refuse_to_overwrite(const std::string& output, const std::vector<Source>& sources);

/// In the order that the options ask for.
[[nodiscard]] ir::RuleSystem ordered(ir::RuleSystem system, const RunOptions& options);

template <typename Machine>
class Job {
 public:
  template <typename Rules>
  Job(Rules rules, const RunOptions& options, std::string activity, Console& console)
      : console_(console),
        show_statistics_(options.show_statistics),
        activity_(std::move(activity)),
        machine_(std::move(rules), with_progress(options.settings)) {}
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;

  /// Reports the statistics if they were asked for, also after a failure.
  ~Job() {
    if (show_statistics_) console_.report(machine_.statistics());
  }

  [[nodiscard]] Machine* operator->() { return &machine_; }
  [[nodiscard]] const SymbolTable& symbols() { return machine_.context().symbols(); }

  /// What the progress line says.
  void describe(std::string activity) { activity_ = std::move(activity); }

  /// A buffer in front of `file`, which the time limit and signals can stop.
  [[nodiscard]] Output output_to(AtomicFile& file) {
    return Output([this, &file](std::string_view bytes) {
      console_.clear_progress();
      file.write(bytes);
      Console::stop_if_signalled();
      // Only a full buffer means that more is coming.
      if (bytes.size() >= Output::capacity) machine_.check_time();
    });
  }

  /// Called now and then while rules run.
  void while_waiting(std::function<void()> action) { while_waiting_ = std::move(action); }

 private:
  ReduceSettings with_progress(ReduceSettings settings) {
    Console::defer_signals();
    settings.on_progress = [this](const Progress& progress) {
      if (while_waiting_) while_waiting_();
      console_.progress(activity_, progress);
    };
    return settings;
  }

  Console& console_;
  bool show_statistics_;
  std::string activity_;
  std::function<void()> while_waiting_;
  Machine machine_;
};

}  // namespace pleach::cli

// The process's side of a command: stderr, the progress line, signals and the exit status.
#pragma once

#include <functional>
#include <string>

#include "cli/watchdog.hpp"
#include "exec/executor.hpp"

namespace pleach::internal::cli {

class Console {
 public:
  Console();
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;

  /// Runs a command, reports whatever it throws, and returns the exit status. If a signal stopped the
  /// command, ends the process by that signal instead.
  [[nodiscard]] int run(const std::function<void()>& command);

  [[nodiscard]] Diagnostics& diagnostics() { return diagnostics_; }

  /// Holds the whole process to these limits. The time counts from `since`.
  void enforce(const api::ContextOptions& limits, Watchdog::Clock::time_point since);
  [[nodiscard]] Watchdog::Clock::time_point start() const { return start_; }

  /// Throws after Ctrl-C and its like. After a second of work, keeps one line up to date on a terminal.
  void progress(std::string_view activity, const api::Progress& progress);

  void print(const Diagnostic& diagnostic);
  void print(const api::Message& message);
  void print(std::string_view lines);
  void report(const api::Statistics& statistics);

 private:
  int run_and_report(const std::function<void()>& command);
  void clear_progress();

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  bool is_terminal_;
  bool has_colour_;
  std::atomic<bool> shows_progress_ = false;  // The watchdog may clear it.
  Seconds next_progress_{1};
  Diagnostics diagnostics_;
  std::optional<Watchdog> watchdog_;  // While a command runs.
};

}  // namespace pleach::internal::cli

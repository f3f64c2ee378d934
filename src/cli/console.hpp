// How a command deals with its process: messages on stderr, the progress line, signals and the exit status.
#pragma once

#include <functional>
#include <string>

#include "cli/watchdog.hpp"

namespace pleach::internal::cli {

class Console {
 public:
  Console();
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;

  /// Runs a command, reports whatever it throws, and returns the exit status. If a signal stopped the
  /// command, ends the process by that signal instead.
  [[nodiscard]] int run(const std::function<void()>& command);

  /// Runs one part of a command that goes on after errors. If it throws, prints why and returns false. A closed pipe is
  /// rethrown, since nothing more can be written.
  bool attempt(const std::function<void()>& work);

  /// A sink that prints each diagnostic at once.
  [[nodiscard]] Diagnostics diagnostics();

  /// Makes the watchdog apply these limits to the whole process. Time is up `grace` later than the timeout, counted
  /// from `since`.
  void enforce(const api::ContextOptions& limits, Watchdog::Clock::time_point since, api::Seconds grace = {});
  [[nodiscard]] Watchdog::Clock::time_point start() const { return start_; }

  /// Throws if a signal such as Ctrl-C has come. On a terminal it also shows a progress line, after the first second.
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
  std::atomic<bool> shows_progress_ = false;  // Atomic, since the watchdog's thread also prints.
  api::Seconds next_progress_{1};
  std::optional<Watchdog> watchdog_;  // Exists while a command runs.
};

}  // namespace pleach::internal::cli

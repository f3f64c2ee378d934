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

  /// Runs `work`, one part of a command that goes on after errors. If it throws, prints why and returns false. An error
  /// for a closed pipe is rethrown, since nothing more can be written.
  bool attempt(const std::function<void()>& work);

  /// Returns a Diagnostics that prints each message at once.
  [[nodiscard]] Diagnostics diagnostics();

  /// Makes the watchdog apply `limits` to the whole process. Its deadline is `since` plus the timeout plus `grace`.
  void enforce(const api::ContextOptions& limits, Watchdog::Clock::time_point since, api::Seconds grace = {});
  [[nodiscard]] Watchdog::Clock::time_point start() const { return start_; }

  /// Call this often during long work. Throws after a signal such as Ctrl-C, or once the watchdog's deadline has
  /// passed. On a terminal it also shows a progress line, after the first second.
  void progress(std::string_view activity, const api::Progress& progress);

  [[nodiscard]] bool has_colour() const { return has_colour_; }

  /// Gives the errors and warnings to `receiver` in place of stderr, until it is called with an empty function.
  void divert_messages(std::function<void(const api::Message&)> receiver) { receiver_ = std::move(receiver); }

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
  std::function<void(const api::Message&)> receiver_;
  std::optional<Watchdog> watchdog_;  // Exists while a command runs.
};

}  // namespace pleach::internal::cli

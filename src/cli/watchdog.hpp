// A thread that enforces limits, and signals such as Ctrl-C, where no code polls for them: in the C++ compiler, in a
// parser of terms, or in a blocking system call.
//
// Code that polls gets the first chance to stop, since it can unwind, flush its output and name the rule at work. If
// none has done so after a moment, the watchdog removes the temporary files, kills the child processes, and ends the
// process itself.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

#include "platform/signals.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal::cli {

/// Only one Watchdog may exist at a time, since it catches SIGINT, SIGTERM and SIGHUP for the whole process.
class Watchdog {
 public:
  using Clock = std::chrono::steady_clock;

  /// Thrown by poll() once SIGINT, SIGTERM or SIGHUP has been caught.
  struct Stopped {};

  struct Deadline {
    std::chrono::time_point<Clock, std::chrono::duration<double>> at;
    std::chrono::duration<double> timeout;  // The user's --timeout, which the error message names.
  };

  struct Limits {
    std::size_t memory;
    std::optional<Deadline> deadline = {};
  };

  /// `give_up` is called on the watchdog's thread, with the limit that was reached. It must end the process.
  explicit Watchdog(std::function<void(const Diagnostic&)> give_up);
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;
  ~Watchdog();

  /// Sets the limits, replacing any earlier ones.
  void enforce(Limits limits);

  /// Throws Error once the deadline has passed, and Stopped after SIGINT, SIGTERM or SIGHUP.
  void poll();

  /// The error to report, if the deadline has passed.
  [[nodiscard]] std::optional<Diagnostic> overdue() const;

 private:
  void watch();
  [[nodiscard]] std::optional<Limits> limits() const;

  std::function<void(const Diagnostic&)> give_up_;
  std::function<void()> interrupt_watched_thread_ = interrupter_of_this_thread();
  mutable std::mutex mutex_;
  std::optional<Limits> limits_;
  std::atomic<bool> is_overdue_ = false;
  std::atomic<bool> is_unwinding_ = false;  // poll() has thrown, so the watched thread is stopping by itself.
  std::atomic<bool> is_finished_ = false;
  std::thread thread_;
};

}  // namespace pleach::internal::cli

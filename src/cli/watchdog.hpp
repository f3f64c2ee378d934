// A thread that makes signals and limits hold where no code polls for them: in the compiler, in a reader, or in a
// system call that waits.
//
// Code that polls stops first, since it can unwind, flush its output and name the rule at work. If none has noticed
// after a moment, the watchdog removes the temporary files, kills the child processes, and ends the process itself.
#pragma once

#include <pthread.h>

#include <atomic>
#include <functional>
#include <mutex>
#include <pleach/engine/api.hpp>
#include <thread>

#include "support/diagnostic.hpp"

namespace pleach::internal::cli {

/// There is one at a time, since it handles SIGINT, SIGTERM and SIGHUP for the process.
class Watchdog {
 public:
  using Clock = std::chrono::steady_clock;

  /// Thrown once a signal has come.
  struct Stopped {};

  struct Limits {
    std::size_t memory;
    std::optional<api::Seconds> time;
    Clock::time_point start;
  };

  /// `give_up` is called on the watchdog's thread, with the limit that was reached. It must end the process.
  explicit Watchdog(std::function<void(const Diagnostic&)> give_up);
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;
  ~Watchdog();

  void enforce(Limits limits);

  /// Throws Stopped after a signal, and Error when time is up.
  void poll();

  /// The error to report, if time is up.
  [[nodiscard]] std::optional<Diagnostic> overdue() const;

  /// The first signal that came, or 0.
  [[nodiscard]] static int signal();
  [[noreturn]] static void end_by(int signal);

 private:
  void watch();
  [[nodiscard]] std::optional<Limits> limits() const;

  std::function<void(const Diagnostic&)> give_up_;
  pthread_t watched_ = ::pthread_self();
  mutable std::mutex mutex_;
  std::optional<Limits> limits_;
  std::atomic<bool> is_overdue_ = false;
  std::atomic<bool> was_noticed_ = false;
  std::atomic<bool> is_dismissed_ = false;
  std::thread thread_;
};

}  // namespace pleach::internal::cli

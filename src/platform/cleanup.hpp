// What must be undone if the process is ended without unwinding: temporary files and child processes.
#pragma once

#include <functional>
#include <list>
#include <mutex>

namespace pleach::internal {

/// Registers `action` for run_all() to run, for as long as this object lives. The destructor does not run the action.
class Cleanup {
 public:
  explicit Cleanup(std::function<void()> action);
  Cleanup(const Cleanup&) = delete;
  Cleanup& operator=(const Cleanup&) = delete;
  ~Cleanup();

  /// Returns a lock that blocks run_all() while it is held. Hold it to change data that an action reads, and during any
  /// step that must not be interrupted by the end of the process.
  [[nodiscard]] static std::unique_lock<std::recursive_mutex> lock();

  /// Runs all registered actions, newest first. Any thread may call it. It takes lock() and never releases it, so the
  /// caller must then end the process.
  static void run_all();

 private:
  std::list<std::function<void()>>::iterator entry_;
};

}  // namespace pleach::internal

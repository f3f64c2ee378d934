// What must be undone if the process is ended without unwinding: temporary files and child processes.
#pragma once

#include <functional>
#include <list>
#include <mutex>

namespace pleach::internal {

/// Registers an action for as long as it lives. Destroying it does not run the action.
class Cleanup {
 public:
  explicit Cleanup(std::function<void()> action);
  Cleanup(const Cleanup&) = delete;
  Cleanup& operator=(const Cleanup&) = delete;
  ~Cleanup();

  /// Keeps run_all() waiting. Hold it to change what an action reads, and over a step that must not be cut short.
  [[nodiscard]] static std::unique_lock<std::recursive_mutex> lock();

  /// Runs the actions, newest first, from any thread. It keeps the lock, so the caller must then end the process.
  static void run_all();

 private:
  std::list<std::function<void()>>::iterator entry_;
};

}  // namespace pleach::internal

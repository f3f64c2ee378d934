// The policy for moving a program from the VM to native code. No other code decides when a compiler runs for an engine.
//
//   vm         Never compiles.
//   native     Compiles before the first run. A missing or failing compiler is an error.
//   automatic  Uses native code from the cache if it is there. Otherwise sessions start on the VM, and the compiler is
//              started once they have run for long enough. If it fails they stay on the VM, with the same results.
//
// The compiler is a child process, which sessions poll from their own threads. All members are thread-safe.
#pragma once

#include <atomic>
#include <mutex>
#include <pleach/detail/module.hpp>

#include "exec/options.hpp"

namespace pleach::internal::native {
class NativeCode;
}

namespace pleach::internal::exec {

class Tiering {
 public:
  /// Looks for the native code of `module` in the cache, and starts no compiler. Throws Error if `engine` is native and
  /// there is no compiler. `threads` is how many threads will run the program at once.
  Tiering(const ir::Module& module, EngineChoice engine, unsigned threads);

  /// For native code that is already linked into this executable. If `linked` is null, the program stays on the VM.
  explicit Tiering(const detail::Module* linked);

  /// Kills the compiler if it is still running.
  ~Tiering();

  /// The native code, or null if there is none yet. Once it is not null, it never changes.
  [[nodiscard]] const detail::Module* code() const { return code_; }

  /// Starts the C++ compiler if it is time to, or checks whether it has finished and loads its result. Does not wait.
  /// Returns whether sessions may run: with EngineChoice::native only once the code is loaded, and otherwise always.
  /// With EngineChoice::native, throws Error if the compiler has failed.
  bool poll();

  /// Calls poll() until it returns true, and calls `meanwhile` every few milliseconds.
  void wait(const std::function<void()>& meanwhile);

  void add_vm_time(Seconds time);

  [[nodiscard]] bool is_compiling() const { return is_compiling_; }

  /// How long the compiler took. Nothing if it has not run to its end.
  [[nodiscard]] std::optional<Seconds> compile_time() const;

 private:
  /// Starts the compiler, or checks on it. The caller holds `mutex_`.
  void advance();

  EngineChoice engine_ = EngineChoice::vm;
  double delay_ = 0;  // The seconds on the VM after which the compiler is started.
  std::atomic<const detail::Module*> code_ = nullptr;
  std::atomic<bool> is_compiling_ = false;
  std::atomic<double> vm_seconds_ = 0;  // Summed over all sessions.

  mutable std::mutex mutex_;                    // Guards the members below.
  std::unique_ptr<native::NativeCode> native_;  // Null if nothing will be compiled.
  std::optional<Diagnostic> failure_;           // Why the compiler failed.
  Clock::time_point compile_start_;
  Clock::time_point next_poll_;
  std::optional<Seconds> compile_time_;
};

}  // namespace pleach::internal::exec

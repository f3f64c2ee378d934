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

#include "exec/options.hpp"

namespace pleach::internal::native {
class NativeCode;
}

namespace pleach::internal::exec {

class Tiering {
 public:
  /// Looks in the cache, and starts no compiler. Throws Error if `engine` is native and there is no compiler.
  Tiering(const ir::Module& module, EngineChoice engine);

  /// For code that is linked into this executable. With null, the program stays on the VM.
  explicit Tiering(const detail::Module* linked);

  /// Kills the compiler if it is still running.
  ~Tiering();

  /// The native code, or null if there is none yet. Once it is there it stays.
  [[nodiscard]] const detail::Module* code() const { return code_; }

  /// Under the native engine, blocks until the code is loaded, and calls `meanwhile` often. Otherwise it returns at
  /// once. Throws Error if the compiler fails.
  void wait_if_required(const std::function<void()>& meanwhile);

  /// Under the automatic engine, starts the compiler if that is due, or loads its result. It never blocks.
  void poll();

  void add_session();
  void remove_session() { --sessions_; }
  void add_vm_time(Seconds time);

  [[nodiscard]] bool is_compiling() const { return is_compiling_; }
  [[nodiscard]] bool has_run_on_vm() const { return vm_seconds_ > 0; }

  /// How long the compiler took. Nothing if it has not run to its end.
  [[nodiscard]] std::optional<Seconds> compile_time() const;

 private:
  /// Starts the compiler, or checks on it. The caller holds `mutex_`.
  void advance();

  EngineChoice engine_ = EngineChoice::vm;
  std::atomic<const detail::Module*> code_ = nullptr;
  std::atomic<bool> is_compiling_ = false;
  std::atomic<double> vm_seconds_ = 0;  // Summed over all sessions.
  std::atomic<unsigned> sessions_ = 0;
  std::atomic<bool> is_shared_ = false;  // Several sessions have existed at the same time.

  mutable std::mutex mutex_;                    // Guards the members below.
  std::unique_ptr<native::NativeCode> native_;  // Null if nothing will be compiled.
  std::optional<Diagnostic> failure_;           // Why the compiler failed.
  Clock::time_point compile_start_;
  Clock::time_point next_poll_;
  std::optional<Seconds> compile_time_;
};

}  // namespace pleach::internal::exec

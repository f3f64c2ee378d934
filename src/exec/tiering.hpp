// The policy for moving a program from the VM to native code. No other code decides what is compiled, or when.
//
// A *small* program is compiled whole. Of a *large* one, only the code that the VM's profile shows to be hot is
// compiled, and again whenever other code has become hot and has used enough time.
//
//   vm         Never compiles.
//   native     Compiles a small program before its first run, and counts more programs as small. For a large one, a job
//              waits for the compiler at its end. A missing or failing compiler is an error.
//   automatic  Starts the compiler once the VM has run for long enough, in this process and in earlier ones. A program
//              that ends too soon may leave the compiler behind. If that fails, the VM goes on, with the same results.
//
// The compiler is a child process, which sessions poll from their own threads. All members are thread-safe.
#pragma once

#include <atomic>
#include <mutex>
#include <pleach/detail/module.hpp>

#include "engines/native/compiler.hpp"
#include "exec/options.hpp"
#include "ir/hot_code.hpp"

namespace pleach::internal {
namespace ir {
class Profile;
}
namespace native {
class NativeCode;
}
}  // namespace pleach::internal

namespace pleach::internal::exec {

class History;

/// Returns the code that an executable gets, which can compile nothing later. Of a large program, that is the functions
/// that were hot in earlier runs, if those were long enough, or else those that might be hot.
[[nodiscard]] ir::Selection code_for_executable(const ir::Module& module, ir::Passes passes);

[[nodiscard]] native::Effort effort_for(const ir::Selection& code);

class Tiering {
 public:
  /// Looks for the native code of `module` in the cache, and starts no compiler. Throws Error if the engine is native
  /// and there is no compiler. `module` must outlive this object.
  Tiering(const ir::Module& module, EngineChoice engine, const CompileOptions& options);

  /// For native code that is already linked into this executable. If `linked` is null, the program stays on the VM.
  /// Throws Error if it was not compiled from `module`.
  Tiering(const ir::Module& module, const detail::Module* linked);

  /// Saves what the runs have shown. Kills the compiler if it is still running, and leaves another behind if one is
  /// due.
  ~Tiering();

  /// The latest native code, or null if there is none yet. It stays valid as long as this object.
  [[nodiscard]] const detail::Module* code() const { return code_; }

  /// The profile that the VM should fill, or null if none is needed.
  [[nodiscard]] ir::Profile* profile() const;

  /// Starts the C++ compiler if it is time to, or checks whether it has finished and loads its result. Does not wait.
  /// With EngineChoice::native, throws Error if the compiler has failed.
  void poll();

  // With EngineChoice::native, these two wait for the compiler, and call `meanwhile` every few milliseconds.

  /// Compiles a small program. Call it before the first run.
  void prepare(const std::function<void()>& meanwhile);

  /// Compiles the code of a large program that has become hot. Call it after the last run of a job.
  void catch_up(const std::function<void()>& meanwhile);

  void add_vm_time(std::chrono::milliseconds time);
  void add_native_time(std::chrono::milliseconds time) {
    native_milliseconds_ += static_cast<std::uint64_t>(time.count());
  }

  [[nodiscard]] bool is_compiling() const { return is_compiling_; }

  /// How long the compiler took, in all the times that it ran to its end. Nothing if there was none.
  [[nodiscard]] std::optional<Seconds> compile_time() const;

 private:
  [[nodiscard]] bool is_vm_time_negligible() const;

  // The caller of these holds `mutex_`.
  [[nodiscard]] std::uint64_t required_vm_time() const;
  [[nodiscard]] bool has_earned_compilation() const;
  [[nodiscard]] bool must_compile_first() const;
  [[nodiscard]] std::size_t compiled_size() const;
  [[nodiscard]] ir::Selection wanted_code() const;
  void start_if_larger(const ir::Selection& code);
  void leave_compiler_behind();
  void adopt_code();
  void guarded(const std::function<void()>& work);

  void wait(const std::function<void()>& meanwhile);

  const ir::Module& module_;
  EngineChoice engine_ = EngineChoice::vm;
  bool leaves_compiler_ = false;
  bool follows_profile_ = false;
  std::uint64_t delay_ = 0;  // The least milliseconds that this process spends on the VM before it starts a compiler.
  std::unique_ptr<History> history_;  // Null if nothing will be compiled.
  std::atomic<const detail::Module*> code_ = nullptr;
  std::atomic<bool> is_compiling_ = false;
  std::atomic<std::uint64_t> vm_milliseconds_ = 0;  // In this process, summed over all sessions.
  std::atomic<std::uint64_t> native_milliseconds_ = 0;

  mutable std::mutex mutex_;  // Guards the members below.
  std::unique_ptr<native::NativeCode> native_;
  std::optional<Diagnostic> failure_;  // Why the compiler failed.
  bool awaits_earlier_compiler_ = false;
  std::size_t compiling_size_ = 0;  // Of the code that the compiler was last given.
  Clock::time_point compile_start_;
  Clock::time_point next_poll_;
  std::optional<Seconds> compile_time_;
};

}  // namespace pleach::internal::exec

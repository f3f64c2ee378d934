// Runs bytecode, and the native code that takes the place of some or all of it. Each can call the other.
//
// The VM's frames are on a Stack of their own, so recursion in bytecode does not use the C++ stack.
#pragma once

#include "engines/vm/code_table.hpp"
#include "runtime/context.hpp"

namespace pleach::internal::vm {

struct Frame;

enum class Activity : std::uint8_t { idle, bytecode, native_code };

class Interpreter final : public Engine {
 public:
  /// The arguments must outlive the interpreter. If there is a `profile`, it gets the counts of all bytecode that runs.
  Interpreter(const ir::Module& module, Context& context, ir::Profile* profile = nullptr);

  Word apply(SymbolId symbol, const Word* arguments) override;
  void release_stack() override;

  /// Uses `native`, which was compiled from this module, for all later calls and iterations of loops. It may be called
  /// from a poll. The code must outlive the interpreter.
  void link(const detail::Module& native);

  /// Notes that the run has ended. One that is stopped without unwinding cannot do that itself.
  void set_idle() { activity_ = Activity::idle; }

  /// Which code is running just now, or has called the primitive that is. Any thread may ask.
  [[nodiscard]] Activity activity() const { return activity_.load(std::memory_order_relaxed); }

 private:
  /// Runs from `pc` until `halt`. If `pc` is null, it instead returns the address of the handler of each Opcode.
  [[gnu::noinline]] const void* const* run(const Word* pc, std::byte* frame);

  Word interpret(ir::FunctionId function, ir::BlockId block, const Word* values);
  [[gnu::noinline]] const Word* enter(ir::FunctionId id, Frame& frame);
  Word run_natively(const Callee& callee, const Word* first, std::ptrdiff_t step);
  [[gnu::cold, gnu::noinline]] void handle_poll(std::byte* frame, Word rule);

  const ir::Module& module_;
  Context& context_;
  CodeTable code_;
  Word halt_;  // The instruction that a frame returns to if it was started from outside the VM.
  Stack stack_;
  std::byte* free_;  // Where the next such frame goes.
  bool has_native_code_ = false;
  std::atomic<Activity> activity_ = Activity::idle;

  // A loop or a recursion may cross to the VM and back at each step, and each crossing takes much stack. So only this
  // many more calls from bytecode to native code may nest. Deeper ones stay on the VM.
  std::size_t crossings_left_ = 0;
};

}  // namespace pleach::internal::vm

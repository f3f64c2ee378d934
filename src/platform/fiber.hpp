// Runs a function on a Stack, in the calling thread, with a way to leave it at once from any depth of recursion.
//
// Unwinding an exception takes about a microsecond for each frame, and a rule that recurses without end leaves a
// hundred million frames. abandon() takes constant time, but runs no destructors.
#pragma once

#include <exception>
#include <functional>
#include <memory>

#include "platform/stack.hpp"

namespace pleach::internal {

class Fiber {
 public:
  explicit Fiber(Stack& stack);
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  ~Fiber();

  /// Runs `work` on the stack. Throws whatever `work` throws or passes to abandon().
  void run(const std::function<void()>& work);

  /// Leaves the running `work`, and makes run() throw `reason`. Never call it inside a catch block.
  [[noreturn]] void abandon(std::exception_ptr&& reason);

  [[nodiscard]] bool is_running() const { return work_ != nullptr; }

 private:
  struct Contexts;

  static void enter(unsigned high, unsigned low);

  Stack& stack_;
  std::unique_ptr<Contexts> contexts_;
  const std::function<void()>* work_ = nullptr;
  std::exception_ptr failure_;
};

}  // namespace pleach::internal

// Runs a function on a Stack, in the calling thread, with a way out from any depth.
//
// An exception takes about a microsecond for each frame, and a runaway rule leaves a hundred million.
// abandon() takes no time, but runs no destructors.
#pragma once

#include <ucontext.h>

#include <exception>
#include <functional>

#include "runtime/stack.hpp"

namespace pleach::internal {

class Fiber {
 public:
  explicit Fiber(Stack& stack);
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;

  /// Throws what `work` throws or abandons with.
  void run(const std::function<void()>& work);

  /// Called from within run(), which then throws `reason`. Never call it inside a catch block.
  [[noreturn]] void abandon(std::exception_ptr&& reason);

  [[nodiscard]] bool is_running() const { return work_ != nullptr; }

 private:
  static void enter(unsigned high, unsigned low);

  Stack& stack_;
  ucontext_t inside_{};
  ucontext_t outside_{};
  const std::function<void()>* work_ = nullptr;
  std::exception_ptr failure_;
  const void* outside_bottom_ = nullptr;  // For AddressSanitizer.
  std::size_t outside_size_ = 0;
};

}  // namespace pleach::internal

#include "runtime/fiber.hpp"

#include <cstdlib>
#include <utility>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#define PLEACH_TELL_SANITIZER(call) call
#else
#define PLEACH_TELL_SANITIZER(call)
#endif

namespace pleach::internal {

Fiber::Fiber(Stack& stack) : stack_(stack) { ::getcontext(&inside_); }

// makecontext passes only ints.
void Fiber::enter(unsigned high, unsigned low) {
  Fiber& self = *reinterpret_cast<Fiber*>(std::uintptr_t{high} << 32 | low);
  PLEACH_TELL_SANITIZER(__sanitizer_finish_switch_fiber(nullptr, &self.outside_bottom_, &self.outside_size_));
  std::exception_ptr failure;
  try {
    (*self.work_)();
  } catch (...) {
    failure = std::current_exception();
  }
  self.abandon(std::move(failure));
}

void Fiber::run(const std::function<void()>& work) {
  const auto size = static_cast<std::size_t>(stack_.top() - stack_.bottom());
  const auto address = reinterpret_cast<std::uintptr_t>(this);
  inside_.uc_stack = {.ss_sp = stack_.bottom(), .ss_flags = 0, .ss_size = size};
  ::makecontext(&inside_, reinterpret_cast<void (*)()>(enter), 2, static_cast<unsigned>(address >> 32),
                static_cast<unsigned>(address));
  work_ = &work;
  [[maybe_unused]] void* sanitizer_state = nullptr;
  // swapcontext would do, but AddressSanitizer warns of every program that calls it.
  ::getcontext(&outside_);
  if (is_running()) {
    PLEACH_TELL_SANITIZER(__sanitizer_start_switch_fiber(&sanitizer_state, stack_.bottom(), size));
    ::setcontext(&inside_);
  }
  PLEACH_TELL_SANITIZER(__sanitizer_finish_switch_fiber(sanitizer_state, nullptr, nullptr));
  // The sanitizer itself forgets abandoned frames only on a stack of ordinary depth.
  PLEACH_TELL_SANITIZER(if (failure_) __asan_unpoison_memory_region(
      reinterpret_cast<void*>(stack_.limit() - Stack::slack), stack_.charged() + Stack::slack));
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void Fiber::abandon(std::exception_ptr&& reason) {
  failure_ = std::move(reason);
  work_ = nullptr;
  PLEACH_TELL_SANITIZER(__sanitizer_start_switch_fiber(nullptr, outside_bottom_, outside_size_));
  ::setcontext(&outside_);
  std::abort();
}

}  // namespace pleach::internal

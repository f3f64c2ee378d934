#include "platform/fiber.hpp"

#include <ucontext.h>

#include <cstdlib>
#include <utility>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#define PLEACH_TELL_SANITIZER(call) call
#else
#define PLEACH_TELL_SANITIZER(call)
#endif

namespace pleach::internal {

struct Fiber::Contexts {
  ucontext_t inside;
  ucontext_t outside;
  const void* outside_bottom;  // With `outside_size`, the caller's stack. AddressSanitizer needs both.
  std::size_t outside_size;
};

Fiber::Fiber(Stack& stack) : stack_(stack), contexts_(std::make_unique<Contexts>()) {
  ::getcontext(&contexts_->inside);
}

Fiber::~Fiber() = default;

// makecontext passes only ints, so the address of the Fiber comes in two halves.
void Fiber::enter(unsigned high, unsigned low) {
  Fiber& self = *reinterpret_cast<Fiber*>(std::uintptr_t{high} << 32 | low);
  PLEACH_TELL_SANITIZER(
      __sanitizer_finish_switch_fiber(nullptr, &self.contexts_->outside_bottom, &self.contexts_->outside_size));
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
  contexts_->inside.uc_stack = {.ss_sp = stack_.bottom(), .ss_flags = 0, .ss_size = size};
  ::makecontext(&contexts_->inside, reinterpret_cast<void (*)()>(enter), 2, static_cast<unsigned>(address >> 32),
                static_cast<unsigned>(address));
  work_ = &work;
  [[maybe_unused]] void* sanitizer_state = nullptr;
  // getcontext returns a second time when abandon() switches back. swapcontext would be simpler, but AddressSanitizer
  // prints a warning in every program that calls it.
  ::getcontext(&contexts_->outside);
  if (is_running()) {
    PLEACH_TELL_SANITIZER(__sanitizer_start_switch_fiber(&sanitizer_state, stack_.bottom(), size));
    ::setcontext(&contexts_->inside);
  }
  PLEACH_TELL_SANITIZER(__sanitizer_finish_switch_fiber(sanitizer_state, nullptr, nullptr));
  // AddressSanitizer still has the padding in abandoned frames marked as invalid, and clears such marks by itself only
  // on a stack of ordinary size.
  PLEACH_TELL_SANITIZER(if (failure_) __asan_unpoison_memory_region(
      reinterpret_cast<void*>(stack_.limit() - Stack::slack), stack_.charged() + Stack::slack));
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void Fiber::abandon(std::exception_ptr&& reason) {
  failure_ = std::move(reason);
  work_ = nullptr;
  PLEACH_TELL_SANITIZER(__sanitizer_start_switch_fiber(nullptr, contexts_->outside_bottom, contexts_->outside_size));
  ::setcontext(&contexts_->outside);
  std::abort();
}

}  // namespace pleach::internal

// Allows recursion as deep as a user's tree: when the stack runs low, the call continues on a new stack segment.
//
//   Value evaluate(const Node& node) { return deep([&] { ... evaluate(child) ... }); }
//
// The check is one subtraction and one comparison. It does not need the size of the caller's stack, so it works on any
// thread or fibre: the outermost `deep` uses up to 128 KiB of that stack, and only deeper calls map segments. All calls
// stay on the caller's thread, so locks and thread-local variables behave as usual, and exceptions propagate.
#pragma once

#include <sys/mman.h>
#include <ucontext.h>

#include <cstddef>
#include <cstdint>
#include <exception>
#include <new>
#include <optional>
#include <stdexcept>
#include <type_traits>
#include <utility>

#if defined(__SANITIZE_ADDRESS__)
#define PLEACH_DETAIL_ASAN
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define PLEACH_DETAIL_ASAN
#endif
#endif
#ifdef PLEACH_DETAIL_ASAN
#include <sanitizer/common_interface_defs.h>
#endif

namespace pleach::detail {
namespace deep_stack {

inline constexpr std::size_t borrowed_bytes = std::size_t{128} << 10;
inline constexpr std::size_t segment_bytes = std::size_t{8} << 20;
// Extra stack below each segment, so that code which does not call `deep` has as much stack as on a main thread.
// Untouched pages cost nothing.
inline constexpr std::size_t reserve_bytes = std::size_t{8} << 20;
inline constexpr std::size_t guard_bytes = std::size_t{64} << 10;
inline constexpr std::size_t mapped_bytes = guard_bytes + reserve_bytes + segment_bytes;
// Limits a thread's extra stack to 4 GiB, so that infinite recursion throws before it exhausts memory.
inline constexpr unsigned max_segments = 512;

struct Call {
  void (*function)(void*);
  void* argument;
  std::exception_ptr thrown;
};

struct Thread {
  std::uintptr_t low = 0;  // Frames in [low, low + size) may recurse. The size is 0 outside any `deep`.
  std::size_t size = 0;
  unsigned segments = 0;
  char* spare = nullptr;  // The latest freed stack segment, kept for reuse: sibling calls often need one in turn.
  Call* starting = nullptr;
};
inline constinit thread_local Thread thread;

/// While a Window exists, `deep` lets the thread recurse in the `size` bytes of stack below `top`.
class Window {
 public:
  Window(const void* top, std::size_t size) noexcept
      : low_(std::exchange(thread.low, reinterpret_cast<std::uintptr_t>(top) - size)),
        size_(std::exchange(thread.size, size)) {}
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window() {
    thread.low = low_;
    thread.size = size_;
    if (size_ == 0 && thread.spare != nullptr) munmap(std::exchange(thread.spare, nullptr), mapped_bytes);
  }

 private:
  std::uintptr_t low_;
  std::size_t size_;
};

class Segment {
 public:
  Segment() {
    if (thread.segments == max_segments) {
      throw std::length_error("pleach: recursion has used 4 GiB of stack; it probably never ends");
    }
    base_ = thread.spare != nullptr ? std::exchange(thread.spare, nullptr) : map();
    ++thread.segments;
  }
  Segment(const Segment&) = delete;
  Segment& operator=(const Segment&) = delete;
  ~Segment() {
    --thread.segments;
    if (char* older = std::exchange(thread.spare, base_)) munmap(older, mapped_bytes);
  }

  [[nodiscard]] char* base() const noexcept { return base_; }

 private:
  static char* map() {
    void* base = mmap(nullptr, mapped_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (base == MAP_FAILED) throw std::bad_alloc();
    if (mprotect(base, guard_bytes, PROT_NONE) != 0) {
      munmap(base, mapped_bytes);
      throw std::bad_alloc();
    }
    return static_cast<char*>(base);
  }

  char* base_;
};

inline void run_catching(Call& call) noexcept {
  try {
    call.function(call.argument);
  } catch (...) {  // The unwinder cannot cross from one stack to another.
    call.thrown = std::current_exception();
  }
}

// The first function to run on a new stack segment. ASan must not instrument it, because it is still running after it
// has told ASan of the switch back to the caller's stack.
[[gnu::no_sanitize_address]] inline void first_frame() noexcept {
#ifdef PLEACH_DETAIL_ASAN
  const void* caller_base = nullptr;
  std::size_t caller_size = 0;
  __sanitizer_finish_switch_fiber(nullptr, &caller_base, &caller_size);
#endif
  run_catching(*thread.starting);
#ifdef PLEACH_DETAIL_ASAN
  __sanitizer_start_switch_fiber(nullptr, caller_base, caller_size);
#endif
}

// Runs first_frame() on the stack at `base`. It avoids swapcontext, which makes ASan print a warning.
[[gnu::noinline, gnu::no_sanitize_address]] inline void switch_to(char* base) noexcept {
  ucontext_t caller;
  ucontext_t callee;
  getcontext(&callee);
  callee.uc_stack.ss_sp = base;
  callee.uc_stack.ss_size = mapped_bytes;
  callee.uc_link = &caller;
  makecontext(&callee, first_frame, 0);
#ifdef PLEACH_DETAIL_ASAN
  void* fake_stack = nullptr;
  __sanitizer_start_switch_fiber(&fake_stack, base, mapped_bytes);
#endif
  volatile bool returned = false;
  getcontext(&caller);
  if (!returned) {
    returned = true;
    setcontext(&callee);
  }
#ifdef PLEACH_DETAIL_ASAN
  __sanitizer_finish_switch_fiber(fake_stack, nullptr, nullptr);
#endif
}

[[gnu::noinline]] inline void run(void (*function)(void*), void* argument) {
  if (thread.size == 0) {
    const Window window(__builtin_frame_address(0), borrowed_bytes);
    function(argument);
    return;
  }
  const Segment segment;
  const Window window(segment.base() + mapped_bytes, segment_bytes);
  Call call{function, argument, nullptr};
  thread.starting = &call;
  switch_to(segment.base());
  thread.starting = nullptr;
  if (call.thrown) std::rethrow_exception(call.thrown);
}

template <class F>
void run(F function) {
  run([](void* self) { (*static_cast<F*>(self))(); }, &function);
}

}  // namespace deep_stack

/// Whether the caller has to go through `with_more_stack` before it recurses.
[[gnu::always_inline]] inline bool needs_more_stack() noexcept {
  const auto frame = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  return frame - deep_stack::thread.low >= deep_stack::thread.size;
}

/// Returns `function()`, called with enough stack to recurse. Throws std::length_error once 4 GiB are in use.
template <class F>
[[gnu::noinline]] std::invoke_result_t<F&> with_more_stack(F function) {
  using R = std::invoke_result_t<F&>;
  if constexpr (std::is_void_v<R>) {
    deep_stack::run([&] { function(); });
  } else if constexpr (std::is_reference_v<R>) {
    std::remove_reference_t<R>* result = nullptr;
    deep_stack::run([&] {
      R reference = function();
      result = __builtin_addressof(reference);
    });
    return static_cast<R>(*result);
  } else {
    std::optional<std::remove_cv_t<R>> result;
    deep_stack::run([&] { result.emplace(function()); });
    return std::move(*result);
  }
}

/// Returns `function()`, switching to a new segment if the stack is low. The result may be void or a reference. A
/// recursion is safe if each of its cycles passes through `deep`.
template <class F>
std::invoke_result_t<F&> deep(F function) {
  if (needs_more_stack()) [[unlikely]] {
    return with_more_stack(std::move(function));
  }
  return function();
}

}  // namespace pleach::detail

#undef PLEACH_DETAIL_ASAN

// When work on one file must stop: its time is up, its tree is too large, or the whole job has been cancelled.
#pragma once

#include <atomic>
#include <chrono>
#include <limits>

#include "platform/clocks.hpp"
#include "support/limits.hpp"

namespace pleach::internal::codemod {

/// A deadline counts the processor time of its thread, so which files finish does not depend on the number of threads.
class Deadline {
 public:
  using Seconds = std::chrono::duration<double>;

  Deadline() = default;
  Deadline(Seconds limit, std::size_t max_tree_bytes, const std::atomic<bool>& is_cancelled)
      : limit_(limit), max_tree_bytes_(max_tree_bytes), is_cancelled_(&is_cancelled) {}

  [[nodiscard]] std::size_t max_tree_bytes() const { return max_tree_bytes_; }

  /// Whether the job was cancelled or the thread's processor time is used up. The wall clock is tested first: it is far
  /// cheaper to read, and a thread cannot use more time than has elapsed.
  [[nodiscard]] bool has_passed() const {
    if (is_cancelled_ == nullptr) return false;
    return *is_cancelled_ ||
           (std::chrono::steady_clock::now() - start_ >= limit_ && thread_cpu_time() - used_before_ >= limit_);
  }

  void check() const {
    if (!has_passed()) return;
    throw Error(
        error(Code::time_limit, {}, "{}", time_limit_reached(limit_)).help("--timeout sets the limit for each file"));
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Seconds used_before_ = thread_cpu_time();
  Seconds limit_{};
  std::size_t max_tree_bytes_ = std::numeric_limits<std::size_t>::max();
  const std::atomic<bool>* is_cancelled_ = nullptr;
};

}  // namespace pleach::internal::codemod

// When work on one file must stop: its time is up, its tree is too large, or the whole job has been called off.
#pragma once

#include <atomic>
#include <chrono>
#include <ctime>
#include <limits>

#include "support/diagnostic.hpp"

namespace pleach::internal::codemod {

/// It counts the processor time of its thread, so that the number of threads has no say in which files finish.
class Deadline {
 public:
  using Seconds = std::chrono::duration<double>;

  Deadline() = default;
  Deadline(Seconds limit, std::size_t max_tree_bytes, const std::atomic<bool>& is_called_off)
      : limit_(limit), max_tree_bytes_(max_tree_bytes), is_called_off_(&is_called_off) {}

  [[nodiscard]] std::size_t max_tree_bytes() const { return max_tree_bytes_; }

  /// The wall clock is far cheaper to read, and is never behind.
  [[nodiscard]] bool has_passed() const {
    if (is_called_off_ == nullptr) return false;
    return *is_called_off_ ||
           (std::chrono::steady_clock::now() - start_ >= limit_ && time_used() - used_before_ >= limit_);
  }

  void check() const {
    if (!has_passed()) return;
    throw Error(error(Code::time_limit, {}, "the time limit of {:g} s was reached", limit_.count())
                    .help("--timeout sets the limit for each file"));
  }

 private:
  [[nodiscard]] static Seconds time_used() {
    timespec used{};
    ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return std::chrono::seconds(used.tv_sec) + std::chrono::nanoseconds(used.tv_nsec);
  }

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Seconds used_before_ = time_used();
  Seconds limit_{};
  std::size_t max_tree_bytes_ = std::numeric_limits<std::size_t>::max();
  const std::atomic<bool>* is_called_off_ = nullptr;
};

}  // namespace pleach::internal::codemod

// Counts the bytes that one Context uses for its heap, stacks, tables, symbols and buffers. `cap` is the memory limit.
//
// An allocation that goes a little over the cap is allowed. The context then stops at its next poll, where the error
// can name the rule that is running.
#pragma once

#include <cstddef>
#include <functional>

namespace pleach::internal {

class Budget {
 public:
  explicit Budget(std::size_t cap) : cap_(cap) {}

  void charge(std::size_t bytes) {
    used_ += bytes;
    if (exceeded() && on_exceeded) on_exceeded();
  }
  void refund(std::size_t bytes) { used_ -= bytes; }

  /// Call this before allocating `bytes` more. Throws Error if that would be far over the cap, which can happen when no
  /// poll has run for a while.
  void require(std::size_t bytes) const;

  [[nodiscard]] std::size_t cap() const { return cap_; }
  [[nodiscard]] std::size_t used() const { return used_; }
  [[nodiscard]] bool exceeded() const { return used_ > cap_; }

  /// If this is false, require() never throws.
  bool is_strict = true;

  /// Called after each charge that leaves the budget over its cap. It must not throw.
  std::function<void()> on_exceeded;

 private:
  std::size_t cap_;
  std::size_t used_ = 0;
};

/// Keeps a Budget charged for one object whose size changes: set() states the new size. The destructor refunds it.
class Charge {
 public:
  explicit Charge(Budget& budget) : budget_(budget) {}
  Charge(const Charge&) = delete;
  Charge& operator=(const Charge&) = delete;
  ~Charge() { budget_.refund(bytes_); }

  [[nodiscard]] std::size_t bytes() const { return bytes_; }

  void set(std::size_t bytes) {
    if (bytes == bytes_) return;
    budget_.refund(bytes_);
    budget_.charge(bytes_ = bytes);
  }

 private:
  Budget& budget_;
  std::size_t bytes_ = 0;
};

}  // namespace pleach::internal

// The bytes that one context's heap and stacks use between them.
//
// Going over the cap is not refused here. The context stops at its next poll, where it knows the rule.
#pragma once

#include <cstddef>

namespace pleach {

class Budget {
 public:
  explicit Budget(std::size_t cap) : cap_(cap) {}

  void charge(std::size_t bytes) { used_ += bytes; }
  void refund(std::size_t bytes) { used_ -= bytes; }

  [[nodiscard]] std::size_t cap() const { return cap_; }
  [[nodiscard]] std::size_t used() const { return used_; }
  [[nodiscard]] bool exceeded() const { return used_ > cap_; }

 private:
  std::size_t cap_;
  std::size_t used_ = 0;
};

}  // namespace pleach

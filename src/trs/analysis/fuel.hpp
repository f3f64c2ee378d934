// A limit on the work of an analysis. It counts steps and not time, so that the answer is the same on every machine.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

namespace pleach::internal::trs::analysis {

class Fuel {
 public:
  struct Exhausted {};

  /// A step is about the cost of looking at one symbol.
  explicit Fuel(std::size_t steps) : left_(steps) {}

  /// Consumes `steps`. Throws Exhausted if fewer are left, so spend() must be called from inside within().
  void spend(std::size_t steps = 1) {
    if (steps > std::exchange(left_, left_ - std::min(steps, left_))) throw Exhausted();
  }

  /// Runs `work`, letting it consume at most `steps` of the remaining fuel. Returns false if the fuel ran out.
  template <typename Work>
  bool within(std::size_t steps, const Work& work) {
    if (is_spent()) return false;
    const std::size_t kept = left_ - std::min(steps, left_);
    left_ -= kept;
    bool is_done = true;
    try {
      work();
    } catch (const Exhausted&) {
      is_done = false;
    }
    left_ += kept;
    return is_done;
  }

  [[nodiscard]] bool is_spent() const { return left_ == 0; }

 private:
  std::size_t left_;
};

}  // namespace pleach::internal::trs::analysis

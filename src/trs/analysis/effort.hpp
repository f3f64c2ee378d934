// A limit on work. It counts steps and not time, so that an answer is the same on every machine.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

namespace pleach::internal::trs::analysis {

class Effort {
 public:
  struct Exhausted {};

  /// A step is about the cost of looking at one symbol.
  explicit Effort(std::size_t steps) : left_(steps) {}

  /// Throws Exhausted, so it belongs inside within().
  void spend(std::size_t steps = 1) {
    if (steps > std::exchange(left_, left_ - std::min(steps, left_))) throw Exhausted();
  }

  /// Gives `work` at most `steps` of what is left. False if that was not enough.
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

// A large stack that grows downwards, and is charged to the memory cap as it grows.
//
// Its users compare their stack pointer with limit() now and then, and call extend() when below it.
// Between two such checks they may overrun the limit by `slack`; a guard page lies beyond that.
#pragma once

#include <cstdint>

#include "platform/mapping.hpp"
#include "support/budget.hpp"

namespace pleach::internal {

class Stack {
 public:
  static constexpr std::size_t slack = std::size_t{8} << 20;

  /// Reserves address space for the budget's whole cap, or as much as the system allows. Throws std::bad_alloc.
  explicit Stack(Budget& budget);

  [[nodiscard]] std::byte* bottom() const { return mapping_.begin(); }
  [[nodiscard]] std::byte* top() const { return mapping_.end(); }
  [[nodiscard]] std::uintptr_t limit() const { return reinterpret_cast<std::uintptr_t>(top()) - charged(); }
  [[nodiscard]] std::size_t charged() const { return charge_.bytes(); }

  /// Moves limit() below the stack pointer `pointer`, and charges the budget for the growth. Returns false if the stack
  /// has no room.
  [[nodiscard]] bool extend(std::uintptr_t pointer);

  /// Moves limit() back to the top and refunds the budget. Call it only when nothing is on the stack.
  void release() { charge_.set(0); }

 private:
  Charge charge_;
  Mapping mapping_;
};

}  // namespace pleach::internal

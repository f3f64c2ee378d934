// The latest results of one pure function, for as long as remembering them pays.
//
// Terms are not hash-consed, so arguments are compared to a small depth, and below that by address. An entry
// holds its terms, and a call under way holds its arguments: a memo therefore gives up, for good, when it has saved
// too few calls, or when memory has grown much since it began.
#pragma once

#include <vector>

#include "term/heap.hpp"

namespace pleach::internal {

class Memo {
 public:
  Memo(std::size_t arity, detail::Cells& cells, Budget& budget, bool& is_on)
      : arity_(arity), cells_(cells), budget_(budget), is_on_(is_on) {}

  /// A reference to the result. If that is no_term, remember() must follow, after those of any inner calls.
  [[nodiscard]] detail::Word recall(const detail::Word* arguments);

  /// The result follows the arguments. Borrows them all.
  void remember(const detail::Word* terms);

  /// Lets go of every term.
  void clear();

 private:
  /// The arguments, the result or no_term, and how many calls it took.
  [[nodiscard]] detail::Word* entry_for(const detail::Word* arguments);
  void clear(detail::Word* entry);
  void give_up();

  std::size_t arity_;
  detail::Cells& cells_;
  Budget& budget_;
  bool& is_on_;
  std::vector<detail::Word> entries_;
  std::size_t memory_limit_ = 0;

  detail::Word calls_ = 0;               // Made or saved.
  std::vector<detail::Word> under_way_;  // For each call that has missed, the count when it began.
  detail::Word saved_ = 0;               // In this round.
  std::size_t remembered_ = 0;           // Likewise.
};

}  // namespace pleach::internal

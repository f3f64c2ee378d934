// A cache of the latest results of one pure function, which switches itself off if it does not save time.
//
// Terms are not hash-consed, so arguments are compared by value to a small depth, and below that by address. Entries
// and unfinished calls keep their terms alive, so a memo switches off permanently when memory use has grown much. It
// also switches off when it has saved too few calls, but then tries again now and then, since later calls may be
// larger.
#pragma once

#include <vector>

#include "term/heap.hpp"

namespace pleach::internal {

class Memo {
 public:
  Memo(std::size_t arity, detail::Cells& cells, Budget& budget, bool& is_on)
      : arity_(arity), cells_(cells), budget_(budget), is_on_(is_on) {}

  /// Returns a reference to the cached result for `arguments`. On a miss it returns no_term, and the caller must call
  /// remember() once it has computed the result. Recursive calls may use the memo in between.
  [[nodiscard]] detail::Word recall(const detail::Word* arguments);

  /// Stores a result. `terms` holds the arguments and then the result, and all are borrowed.
  void remember(const detail::Word* terms);

  /// Drops every cached term.
  void clear();

  /// Call this about a hundred times a second. It switches the memo on again when another trial is due.
  void tick();

  void switch_off_for_good();

 private:
  /// The credit for a trial, which takes about a tenth of a millisecond to use up.
  static constexpr std::int64_t allowance = 1 << 17;

  /// Returns the place in `entries_` that `arguments` hash to. An entry is `arity_ + 2` words: the arguments, the
  /// result (no_term if the entry is empty), and the number of calls that computing the result took.
  [[nodiscard]] detail::Word* entry_for(const detail::Word* arguments);
  void clear(detail::Word* entry);
  void switch_off();

  std::size_t arity_;
  detail::Cells& cells_;
  Budget& budget_;
  bool& is_on_;
  std::vector<detail::Word> entries_;
  std::size_t memory_limit_ = 0;
  std::size_t memory_seen_ = 0;  // The most memory that has been in use during this trial.

  detail::Word calls_ = 0;                // The function's calls so far, including those that cache hits have saved.
  std::vector<detail::Word> open_calls_;  // For each miss that awaits remember(), `calls_` when it began.

  /// An allowance, plus the calls that hits have saved, less the cost of the look-ups and of the memory that the run
  /// has gained meanwhile. Below 0, the memo switches off.
  std::int64_t credit_ = allowance;
  std::uint64_t ticks_to_trial_ = 0;  // 0 if there will be no further trial.
  std::uint64_t last_pause_ = 8;      // In ticks. It doubles after each trial.
};

}  // namespace pleach::internal

#include "runtime/memo.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace pleach::internal {

using namespace detail;

namespace {

constexpr unsigned memo_index_bits = 10;
constexpr unsigned compared_depth = 2;
constexpr Half max_compared_slots = 8;
constexpr std::size_t max_memory_growth = std::size_t{16} << 20;

// What a look-up costs, in plain calls. A miss also stores its terms, which can then not be reused in place.
constexpr std::int64_t cost_of_hit = 24;
constexpr std::int64_t cost_of_miss = 96;

/// What each byte costs by which the heap grows. Terms that a memo has kept are freed out of order, so the nodes of
/// later terms lie scattered for the rest of the run. One step's charge is capped, since its result may just be large.
constexpr std::int64_t cost_of_byte = 4;
constexpr std::size_t max_charged_bytes = 16 << 10;

constexpr std::int64_t max_credit = 1 << 20;

/// After a pause of this many ticks, a trial starts with `max_credit`. Such a trial can slow the rest of the run by
/// several percent, but a run that is so long may be exponential, with savings that take a while to show.
constexpr std::uint64_t long_pause = 256;

bool is_compared_by_value(Word term, unsigned depth) {
  return depth > 0 && is_node(term) && (node_of(term)->tag & slots_mask) <= max_compared_slots;
}

Word shallow_hash(Word hash, Word term, unsigned depth) {
  constexpr Word golden_ratio = 0x9e3779b97f4a7c15;
  const bool is_open = is_compared_by_value(term, depth);
  hash = ((hash << 23 | hash >> 41) ^ (is_open ? node_of(term)->tag : term)) * golden_ratio;
  for (Half i = 0; is_open && i < slot_count(node_of(term)); ++i) hash = shallow_hash(hash, field(term, i), depth - 1);
  return hash;
}

bool shallow_equal(Word left, Word right, unsigned depth) {
  if (left == right) return true;
  if (!is_compared_by_value(left, depth) || !is_node(right) || node_of(left)->tag != node_of(right)->tag) return false;
  for (Half i = 0; i < slot_count(node_of(left)); ++i) {
    if (!shallow_equal(field(left, i), field(right, i), depth - 1)) return false;
  }
  return true;
}

}  // namespace

Word* Memo::entry_for(const Word* arguments) {
  if (entries_.empty()) {
    entries_.resize((arity_ + 2) << memo_index_bits, no_term);
    memory_seen_ = budget_.used();
    memory_limit_ = budget_.used() + std::min(max_memory_growth, budget_.cap() / 8);
  }
  Word hash = 0;
  for (const Word argument : std::span(arguments, arity_)) hash = shallow_hash(hash, argument, compared_depth);
  return &entries_[(hash >> (64 - memo_index_bits)) * (arity_ + 2)];
}

Word Memo::recall(const Word* arguments) {
  const Word* entry = entry_for(arguments);
  ++calls_;
  const auto same = [](Word left, Word right) { return shallow_equal(left, right, compared_depth); };
  const bool is_hit = entry[arity_] != no_term && std::equal(arguments, arguments + arity_, entry, same);
  const Word result = is_hit ? retain(entry[arity_]) : no_term;
  if (is_hit) {
    calls_ += entry[arity_ + 1];
    credit_ = std::min(credit_ + static_cast<std::int64_t>(entry[arity_ + 1]) - cost_of_hit, max_credit);
    if (credit_ < 0) switch_off();
  } else {
    open_calls_.push_back(calls_);
    if (budget_.used() > memory_limit_) switch_off_for_good();
  }
  return result;
}

void Memo::remember(const Word* terms) {
  // The memo has been switched off since this call began.
  if (open_calls_.empty()) return;
  Word* entry = entry_for(terms);
  clear(entry);
  std::transform(terms, terms + arity_ + 1, entry, retain);
  entry[arity_ + 1] = std::min(calls_ - open_calls_.back(), Word{max_credit});
  open_calls_.pop_back();

  // A miss is charged only now. On the way down a deep recursion, no result has had the chance to be reused.
  credit_ -= cost_of_miss;
  if (budget_.used() > memory_seen_) {
    const std::size_t growth = budget_.used() - std::exchange(memory_seen_, budget_.used());
    credit_ -= cost_of_byte * static_cast<std::int64_t>(std::min(growth, max_charged_bytes));
  }
  if (budget_.used() > memory_limit_) return switch_off_for_good();
  if (credit_ < 0) switch_off();
}

void Memo::tick() {
  if (ticks_to_trial_ == 0 || --ticks_to_trial_ > 0) return;
  is_on_ = true;
  credit_ = last_pause_ < long_pause ? allowance : max_credit;
}

void Memo::clear(Word* entry) {
  if (entry[arity_] == no_term) return;
  for (const Word term : std::span(entry, arity_ + 1)) drop(cells_, term);
  entry[arity_] = no_term;
}

void Memo::clear() {
  for (std::size_t at = 0; at < entries_.size(); at += arity_ + 2) clear(&entries_[at]);
  open_calls_.clear();
}

void Memo::switch_off() {
  is_on_ = false;
  clear();
  entries_ = {};
  open_calls_ = {};
  ticks_to_trial_ = last_pause_ *= 2;
}

void Memo::switch_off_for_good() {
  switch_off();
  ticks_to_trial_ = 0;
}

}  // namespace pleach::internal

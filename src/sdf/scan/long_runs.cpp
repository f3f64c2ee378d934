#include "sdf/scan/long_runs.hpp"

namespace pleach::internal::sdf {

const std::vector<std::uint32_t>& LongRuns::ends_of(Automaton& automaton, SymbolId symbol, std::string_view text,
                                                    std::uint32_t at) {
  ends_.clear();
  passed_.clear();
  for (std::uint32_t state = automaton.first_state(symbol); true;) {
    const Automaton::Move move = automaton.move(state, text, at);
    if (move.accepts) ends_.push_back(at);
    if (!move.next) break;
    state = *move.next;
    const std::uint32_t before = std::exchange(at, at + static_cast<std::uint32_t>(character_at(text, at).size));
    if (before / interval == at / interval) continue;
    if (const auto known = run_through_.find({at, state}); known != run_through_.end()) {
      const std::vector<std::uint32_t>& earlier = ends_by_run_[known->second];
      ends_.insert(ends_.end(), std::ranges::lower_bound(earlier, at), earlier.end());
      break;
    }
    passed_.emplace_back(at, state);
  }
  if (passed_.size() > 1) {
    for (const Checkpoint& checkpoint : passed_) run_through_[checkpoint] = ends_by_run_.size();
    ends_by_run_.push_back(ends_);
    furthest_ = std::max(furthest_, at);
  }
  return ends_;
}

}  // namespace pleach::internal::sdf

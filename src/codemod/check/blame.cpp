#include "codemod/check/blame.hpp"

#include "codemod/check/hazards.hpp"

namespace pleach::internal::codemod {

bool Blame::applies(const Site& site) {
  Record& record = records_.try_emplace(key_of(site.range), Record{site.range}).first->second;
  if (const std::string_view hazard = round_ == 1 || record.applied_in == 0 ? hazard_at(site, file_) : "";
      !hazard.empty()) {
    record.state = State::left;
    record.cause = hazard;
  }
  if (record.state == State::left || record.state == State::postponed) return false;
  if (std::exchange(record.applied_in, round_) != round_) applied_.push_back(&record);
  return true;
}

bool Blame::is_doubtful(NodeId node) const {
  const auto found = has_doubtful_ ? records_.find(key_of(file_[node])) : records_.end();
  return found != records_.end() && found->second.is_doubtful;
}

bool Blame::has_dealt_with(Range range) const {
  const auto found = records_.find(key_of(range));
  return found != records_.end() && (found->second.applied_in == round_ || found->second.state == State::left);
}

/// Sorts the sites that were applied, and links each to the site that encloses it.
void Blame::index_applied() {
  std::ranges::sort(applied_, {}, [](const Record* each) { return key_of(each->range); });
  std::vector<Record*> open;
  for (auto each = applied_.rbegin(); each != applied_.rend(); ++each) {
    while (!open.empty() && !open.back()->range.contains((*each)->range)) open.pop_back();
    (*each)->outer = open.empty() ? nullptr : open.back();
    open.push_back(*each);
  }
}

/// Returns the applied sites that touch `range`, with inner sites before outer ones.
std::vector<Blame::Record*> Blame::suspects_in(Range range, bool includes_cleared) {
  std::vector<Record*> suspects;
  const auto add = [&](Record* each) {
    if (each->range.touches(range) && (includes_cleared || each->state != State::cleared)) suspects.push_back(each);
  };
  auto next = std::ranges::lower_bound(applied_, range.begin, {}, [](const Record* each) { return each->range.end; });
  for (; next != applied_.end() && (*next)->range.end <= range.end; ++next) add(*next);
  for (Record* each = next != applied_.end() ? *next : nullptr; each != nullptr; each = each->outer) add(each);
  return suspects;
}

void Blame::judge(std::vector<Record*> suspects, const Fault& fault) {
  // Sites that fail only in combination could prolong the search, so after this many rounds leave all the suspects
  // unchanged.
  constexpr unsigned max_rounds = 200;
  if (round_ > max_rounds) {
    for (Record* each : suspects)
      *each = {.range = each->range, .state = State::left, .applied_in = round_, .cause = fault.cause};
    return;
  }
  // If another fault of this round has already postponed or changed one of the suspects, that site may have caused this
  // fault too.
  const bool is_certain = std::erase_if(suspects, [&](const Record* each) { return each->judged_in == round_; }) == 0;
  for (Record* each : std::span(suspects).subspan((suspects.size() + 1) / 2)) {
    each->state = State::postponed;
    each->judged_in = round_;
  }
  if (suspects.size() != 1 || !is_certain) return;
  Record& record = *suspects[0];
  record.judged_in = round_;
  if (!record.is_doubtful) record.cause = fault.cause;
  if (fault.stage != Fault::Stage::term && !std::exchange(record.is_doubtful, true)) {
    has_doubtful_ = true;
    return;
  }
  record.state = State::left;
  if (fault.stage == Fault::Stage::syntax) just_left_.emplace_back(&record, fault.range);
}

/// If a syntax error remains after a site was left unchanged because of it, the site was not its cause, and is tried
/// again.
void Blame::acquit(std::span<const Fault> faults) {
  constexpr unsigned max_acquittals = 2;
  for (const auto& [record, place] : std::exchange(just_left_, {})) {
    const auto is_same = [&, range = place](const Fault& each) { return each.range.touches(range); };
    if (std::ranges::none_of(faults, is_same) || ++record->acquittals > max_acquittals) continue;
    record->state = State::postponed;
    record->is_doubtful = false;
  }
}

bool Blame::start_next_trials() {
  bool has_trial = false;
  for (auto& [key, record] : records_) {
    if (record.state == State::on_trial) record.state = State::cleared;
    has_trial |= record.state == State::postponed;
    if (record.state == State::postponed) record.state = State::on_trial;
  }
  return has_trial;
}

bool Blame::needs_another_round(std::span<const Fault> faults) {
  acquit(faults);
  if (faults.empty() && !start_next_trials()) return false;
  index_applied();
  bool has_suspects = faults.empty();
  for (const Fault& fault : faults) {
    const std::vector<Record*> suspects = suspects_in(fault.range, false);
    if (suspects.empty()) continue;
    judge(suspects, fault);
    has_suspects = true;
  }
  // No site touches any fault. Widen the range of the first fault until it reaches one.
  for (Offset margin = 16; !has_suspects; margin *= 2) {
    const Range range = faults[0].range;
    const bool is_everywhere = margin > 2 * file_.text.size() + 16;
    const std::vector<Record*> suspects =
        suspects_in({range.begin - std::min(range.begin, margin), range.end + margin}, is_everywhere);
    if (suspects.empty() && is_everywhere) throw Error(error(Code::misplaced, {}, "{}", faults[0].cause));
    if (is_everywhere) std::ranges::for_each(suspects, [](Record* each) { each->state = State::on_trial; });
    if (!suspects.empty()) judge(suspects, faults[0]);
    has_suspects = !suspects.empty();
  }
  applied_.clear();
  ++round_;
  return true;
}

std::vector<LeftSite> Blame::left() const {
  std::vector<LeftSite> sites;
  for (const auto& [key, record] : records_) {
    if (record.state == State::left) sites.push_back({record.range, record.cause});
  }
  return sites;
}

}  // namespace pleach::internal::codemod

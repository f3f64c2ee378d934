#include "codemod/check/bisect.hpp"

#include "codemod/check/misparse.hpp"

namespace pleach::internal::codemod {

bool SiteBisector::applies(const Site& site) {
  Record& record = records_.try_emplace(key_of(site.range), Record{site.range}).first->second;
  if (const std::string_view risk = round_ == 1 || record.applied_in == 0 ? misparse_risk(site, file_) : "";
      !risk.empty()) {
    record.state = State::left;
    record.cause = risk;
  }
  if (record.state == State::left || record.state == State::postponed) return false;
  if (std::exchange(record.applied_in, round_) != round_) applied_.push_back(&record);
  return true;
}

bool SiteBisector::wants_extra_parentheses(NodeId node) const {
  const auto found = has_extra_parentheses_ ? records_.find(key_of(file_[node])) : records_.end();
  return found != records_.end() && found->second.wants_extra_parentheses;
}

bool SiteBisector::was_applied_or_left(Range range) const {
  const auto found = records_.find(key_of(range));
  return found != records_.end() && (found->second.applied_in == round_ || found->second.state == State::left);
}

/// Sorts the sites that were applied, and links each to the site that encloses it.
void SiteBisector::index_applied() {
  std::ranges::sort(applied_, {}, [](const Record* each) { return key_of(each->range); });
  std::vector<Record*> open;
  for (auto each = applied_.rbegin(); each != applied_.rend(); ++each) {
    while (!open.empty() && !open.back()->range.contains((*each)->range)) open.pop_back();
    (*each)->outer = open.empty() ? nullptr : open.back();
    open.push_back(*each);
  }
}

/// Returns the applied sites that touch `range`, with inner sites before outer ones.
std::vector<SiteBisector::Record*> SiteBisector::suspects_in(Range range, bool includes_accepted) {
  std::vector<Record*> suspects;
  const auto add = [&](Record* each) {
    if (each->range.touches(range) && (includes_accepted || each->state != State::accepted)) suspects.push_back(each);
  };
  auto next = std::ranges::lower_bound(applied_, range.begin, {}, [](const Record* each) { return each->range.end; });
  for (; next != applied_.end() && (*next)->range.end <= range.end; ++next) add(*next);
  for (Record* each = next != applied_.end() ? *next : nullptr; each != nullptr; each = each->outer) add(each);
  return suspects;
}

/// `suspects` are the sites that may have caused `fault`. Puts off half of them to a later round. If there is only one,
/// it is tried again with extra parentheses, or else left unchanged.
void SiteBisector::bisect(std::vector<Record*> suspects, const Fault& fault) {
  // Sites that fail only in combination could prolong the search. So after this many rounds, leave unchanged every site
  // that may have caused the fault.
  constexpr unsigned max_rounds = 200;
  if (round_ > max_rounds) {
    for (Record* each : suspects)
      *each = {.range = each->range, .state = State::left, .applied_in = round_, .cause = fault.cause};
    return;
  }
  // If another fault of this round has already postponed or changed one of these sites, that site may have caused this
  // fault too.
  const bool is_certain = std::erase_if(suspects, [&](const Record* each) { return each->changed_in == round_; }) == 0;
  for (Record* each : std::span(suspects).subspan((suspects.size() + 1) / 2)) {
    each->state = State::postponed;
    each->changed_in = round_;
  }
  if (suspects.size() != 1 || !is_certain) return;
  Record& record = *suspects[0];
  record.changed_in = round_;
  if (!record.wants_extra_parentheses) record.cause = fault.cause;
  if (fault.stage != Fault::Stage::term && !std::exchange(record.wants_extra_parentheses, true)) {
    has_extra_parentheses_ = true;
    return;
  }
  record.state = State::left;
  if (fault.stage == Fault::Stage::syntax) just_left_.emplace_back(&record, fault.range);
}

/// If a syntax error remains after a site was left unchanged because of it, the site was not its cause, and is tried
/// again.
void SiteBisector::retry_wrongly_left(std::span<const Fault> faults) {
  constexpr unsigned max_retries = 2;
  for (const auto& [record, place] : std::exchange(just_left_, {})) {
    const auto is_same = [&, range = place](const Fault& each) { return each.range.touches(range); };
    if (std::ranges::none_of(faults, is_same) || ++record->retries > max_retries) continue;
    record->state = State::postponed;
    record->wants_extra_parentheses = false;
  }
}

/// Call this after a round with no faults. It accepts the sites that were applied, and makes the postponed ones
/// eligible again. Returns whether there were any of those.
bool SiteBisector::resume_postponed() {
  bool has_resumed = false;
  for (auto& [key, record] : records_) {
    if (record.state == State::untested) record.state = State::accepted;
    has_resumed |= record.state == State::postponed;
    if (record.state == State::postponed) record.state = State::untested;
  }
  return has_resumed;
}

bool SiteBisector::needs_another_round(std::span<const Fault> faults) {
  retry_wrongly_left(faults);
  if (faults.empty() && !resume_postponed()) return false;
  index_applied();
  bool has_suspects = faults.empty();
  for (const Fault& fault : faults) {
    const std::vector<Record*> suspects = suspects_in(fault.range, false);
    if (suspects.empty()) continue;
    bisect(suspects, fault);
    has_suspects = true;
  }
  // No site touches any fault. Widen the range of the first fault until it reaches one.
  for (Offset margin = 16; !has_suspects; margin *= 2) {
    const Range range = faults[0].range;
    const bool is_everywhere = margin > 2 * file_.text.size() + 16;
    const std::vector<Record*> suspects =
        suspects_in({range.begin - std::min(range.begin, margin), range.end + margin}, is_everywhere);
    if (suspects.empty() && is_everywhere) throw Error(error(Code::misplaced, {}, "{}", faults[0].cause));
    if (is_everywhere) std::ranges::for_each(suspects, [](Record* each) { each->state = State::untested; });
    if (!suspects.empty()) bisect(suspects, faults[0]);
    has_suspects = !suspects.empty();
  }
  applied_.clear();
  ++round_;
  return true;
}

std::vector<LeftSite> SiteBisector::left() const {
  std::vector<LeftSite> sites;
  for (const auto& [key, record] : records_) {
    if (record.state == State::left) sites.push_back({record.range, record.cause});
  }
  return sites;
}

}  // namespace pleach::internal::codemod

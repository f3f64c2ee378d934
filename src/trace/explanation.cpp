#include "trace/explanation.hpp"

#include <algorithm>

#include "support/render.hpp"

namespace pleach::internal::trace {
namespace {

std::string miss_at(const Span& span, std::string_view what) {
  return formatted("{}: miss: {}\n{}", printable(place_of(span)), what, excerpt_of(span));
}

std::string times(std::uint64_t count) { return count == 1 ? "once" : counted(count, "time"); }

}  // namespace

Explanation::Explanation(Context& context, const std::vector<std::string>& wanted, Print print)
    : context_(context), abbreviator_(abbreviator_for(context)), print_(std::move(print)) {
  const std::vector<bool> selected = select_sites(context.program(), wanted);
  for (SiteId id = 0; id < selected.size(); ++id) {
    if (selected[id]) records_[id];
  }
}

void Explanation::enter(const Visit& visit) {
  if (visit.site->role == Role::alternative) alternatives_.push_back({visit.term.word()});
  if (!visit.site->is_attempt()) return;
  if (!attempts_.empty()) attempts_.back().has_tried_rule = true;
  attempts_.emplace_back();
  if (const auto record = records_.find(visit.id); record != records_.end()) ++record->second.tries;
}

void Explanation::bound(std::uint32_t node, Word value) {
  attempts_.back().bound.emplace_back(node, retained(context_, value));
}

void Explanation::succeed(const Visit& visit, Word /*result*/) {
  const Site& site = *visit.site;
  if (site.role == Role::condition) ++attempts_.back().conditions_passed;
  if (site.role == Role::alternative) return note_chosen(visit);
  if (const auto record = records_.find(visit.id); record != records_.end()) ++record->second.hits;
  if (site.role == Role::rule && context_.program().has_strategies) {
    note_fired(site, visit.term.word());
  } else if (site.role == Role::rule) {
    note_preempted(site, visit.term.word(), [&](SiteId id) { return id > visit.id; });
  }
  abandon(visit);
}

void Explanation::fail(const Visit& visit, std::span<const Word> on) {
  if (!visit.site->is_place()) {
    Attempt& attempt = attempts_.back();
    if (attempt.failed_part == nullptr) {
      attempt.failed_part = visit.site;
      for (const Word each : on) attempt.failed_on.push_back(retained(context_, each));
    }
    if (const auto record = records_.find(visit.id); record != records_.end())
      note_miss(visit, attempt, record->second);
  }
  abandon(visit);
}

void Explanation::abandon(const Visit& visit) {
  if (visit.site->role == Role::alternative) alternatives_.pop_back();
  if (visit.site->is_attempt()) attempts_.pop_back();
}

void Explanation::note_miss(const Visit& visit, const Attempt& attempt, Record& record) {
  const Site& site = *visit.site;
  const Word term = visit.term.word();
  if (site.role == Role::lookup && attempt.has_tried_rule) return;
  const MatchReport match = match_report(site.left, term, attempt.bound, context_);
  if (site.role == Role::lookup && attempt.conditions_passed == 0 && attempt.failed_part->role != Role::condition) {
    return record_miss(record, {Nearness::Stage::root}, term,
                       [&] { return describe_part(site, attempt, match, term); });
  }
  if (match.mismatches.empty() || attempt.failed_part->role == Role::condition) {
    return record_miss(record, {Nearness::Stage::condition, attempt.conditions_passed}, term,
                       [&] { return describe_part(site, attempt, match, term); });
  }
  const Nearness nearness{match.score == 0 ? Nearness::Stage::root : Nearness::Stage::left_side, match.score,
                          -std::ssize(match.mismatches)};
  record_miss(record, nearness, term, [&] {
    const Mismatch& first = match.mismatches[0];
    std::string text = miss_at(site.left[first.node].span.file ? site.left[first.node].span : site.span,
                               describe(first, site.left, context_));
    if (!first.path.empty()) text += abbreviator_.marked("  in ", term, first.path);
    for (const Mismatch& other :
         std::span(match.mismatches).first(std::min(match.mismatches.size(), max_misses)).subspan(1)) {
      text += formatted("  also: {}\n", describe(other, site.left, context_));
    }
    return text;
  });
}

std::string Explanation::describe_part(const Site& site, const Attempt& attempt, const MatchReport& match,
                                       Word term) const {
  const std::vector<Term>& on = attempt.failed_on;
  const Role role = attempt.failed_part->role;
  std::string what;
  if (site.role == Role::lookup) {
    what = formatted("no dynamic rule `{}` held for this term at that point", printable(site.name));
  } else if (context_.program().has_strategies) {
    const std::string_view part = role == Role::left_side    ? "a test within the left side"
                                  : role == Role::right_side ? "the right side"
                                  : site.role == Role::rule  ? "this condition"
                                                             : "this step";
    what = formatted("{} failed on {}", part, abbreviator_.brief(on[0].word()));
  } else if (on.size() == 1) {
    what = formatted("this condition failed: its left side reduces to {}", abbreviator_.brief(on[0].word()));
  } else {
    what = formatted("this condition failed: its sides reduce to {} and {}", abbreviator_.brief(on[0].word()),
                     abbreviator_.brief(on[1].word()));
  }
  std::string text = miss_at(attempt.failed_part->span, what) + formatted("  on {}\n", abbreviator_.brief(term));
  std::string values;
  for (const auto& [node, value] : match.values) {
    const std::string_view name = name_of(site.left[node]);
    if (name.empty()) continue;
    values += formatted("{}{} = {}", values.empty() ? "" : ", ", printable(name),
                        abbreviator_.brief(value, Abbreviator::usual_width / 2));
  }
  return values.empty() ? text : formatted("{}  with {}\n", text, values);
}

void Explanation::note_fired(const Site& rule, Word term) {
  if (!alternatives_.empty() && alternatives_.back().term == term) alternatives_.back().winner = &rule;
}

/// Called when an alternative of a choice has succeeded. The rules in the later alternatives will not be tried, so for
/// each of them that matches the term, records that this is why it did not fire.
void Explanation::note_chosen(const Visit& visit) {
  const Site& site = *visit.site;
  const auto [term, winner] = alternatives_.back();
  alternatives_.pop_back();
  if (winner != nullptr) note_fired(*winner, term);
  if (!site.competing_attempts) return;
  note_preempted(winner != nullptr ? *winner : site, term, [&](SiteId id) {
    const auto rival = site.competing_attempts->find(id);
    return rival != site.competing_attempts->end() && rival->second > site.index;
  });
}

void Explanation::note_preempted(const Site& winner, Word term, const std::function<bool(SiteId)>& was_passed_over) {
  for (auto& [id, record] : records_) {
    const Site& site = context_.program().watched[id];
    if (&site == &winner || site.left.empty() || !was_passed_over(id)) continue;
    if (!match_report(site.left, term, {}, context_).mismatches.empty()) continue;
    record_miss(record, {Nearness::Stage::preempted}, term, [&] {
      const std::string_view kind = winner.role == Role::rule ? "rule" : "alternative";
      return miss_at(winner.span, formatted("its left side fits, but this {} took the term first", kind)) +
             formatted("  on {}\n", abbreviator_.brief(term));
    });
  }
}

/// Adds a rule's failure on `term` to `record`, if it is among the `max_misses` that came closest to firing. Only the
/// closest on each term is kept, and ties go to the earlier one. `describe_miss` returns the text to show.
void Explanation::record_miss(Record& record, Nearness nearness, Word term,
                              const std::function<std::string()>& describe_miss) {
  std::vector<Miss>& misses = record.misses;
  if (misses.size() == max_misses && nearness <= misses.back().nearness) return;
  const auto same =
      std::ranges::find_if(misses, [&](const Miss& miss) { return detail::equal(context_, miss.term.word(), term); });
  if (same != misses.end() && (nearness <= same->nearness || nearness.stage == Nearness::Stage::preempted)) return;
  if (same != misses.end()) misses.erase(same);
  const auto place = std::ranges::find_if(misses, [&](const Miss& miss) { return miss.nearness < nearness; });
  misses.insert(place, {nearness, retained(context_, term), describe_miss()});
  if (misses.size() > max_misses) misses.pop_back();
}

std::string Explanation::summary(const Site& site, const Record& record) const {
  const std::string start = formatted("{}: `{}` was", line_of(site), printable(site.name));
  if (site.role == Role::lookup) return formatted("{} looked up {}\n", start, times(record.tries));
  if (record.tries > 0) {
    return formatted("{} tried {}, and {}\n", start, times(record.tries),
                     record.hits == 0 ? "never fired" : "fired " + times(record.hits));
  }
  if (!record.misses.empty()) return start + " never tried\n";
  return formatted("{} never tried: {}\n", start,
                   context_.program().has_strategies
                       ? "the run did not reach it"
                       : "earlier rules fired first, or no term that it matches was reduced");
}

void Explanation::report(const Diagnostic* /*failure*/) {
  std::string text;
  for (const auto& [id, record] : records_) {
    text += (text.empty() ? "" : "\n") + summary(context_.program().watched[id], record);
    for (const Miss& miss : record.misses) {
      // Don't report that a rule for `Add` missed terms with other roots, if it was also tried on an `Add`.
      const bool has_met_root = record.hits > 0 || record.misses[0].nearness.stage != Nearness::Stage::root;
      if (miss.nearness.stage != Nearness::Stage::root || !has_met_root) text += miss.text;
    }
  }
  print_(text);
}

}  // namespace pleach::internal::trace

// Explains why a rule did not fire: shows the few terms on which it came closest, and what stopped it on each.
//
// A failed attempt is a *miss*. One miss is nearer than another if it passed more conditions, or else matched more of
// the left side. A term that the left side matches also counts as a miss if an earlier alternative of the same choice
// succeeded on it. In a rewrite system, the rules of one symbol form such a choice.
#pragma once

#include <map>

#include "trace/match_report.hpp"

namespace pleach::internal::trace {

class Explanation final : public Observer {
 public:
  /// `wanted` names the rules to explain, as for select_sites(). Throws Error.
  Explanation(Context& context, const std::vector<std::string>& wanted, Print print);

  void enter(const Visit& visit) override;
  void bound(std::uint32_t node, Word value) override;
  void succeed(const Visit& visit, Word result) override;
  void fail(const Visit& visit, std::span<const Word> on) override;
  void abandon(const Visit& visit) override;
  [[nodiscard]] std::size_t bytes_per_visit() const override { return sizeof(Attempt); }
  void report(const Diagnostic* failure) override;

 private:
  static constexpr std::size_t max_misses = 3;

  /// How close a rule came to firing on one term. A greater value is closer.
  struct Nearness {
    /// What stopped the rule: the root symbol, the rest of its left side, an earlier alternative that succeeded, or a
    /// part after the left side, such as a condition.
    enum class Stage : std::uint8_t { root, left_side, preempted, condition };

    Stage stage;
    std::size_t progress = 0;
    std::ptrdiff_t negated_mismatches = 0;

    auto operator<=>(const Nearness&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm.
  };

  struct Miss {
    Nearness nearness;
    Term term;
    std::string text;
  };

  struct Record {
    std::uint64_t tries = 0;
    std::uint64_t hits = 0;
    std::vector<Miss> misses = {};  // The failures in which the rule came closest to firing, closest first.
  };

  struct Attempt {
    std::size_t conditions_passed = 0;
    const Site* failed_part = nullptr;
    std::vector<Term> failed_on = {};
    BoundVariables bound = {};
    bool has_tried_rule = false;
  };

  struct Alternative {
    Word term;
    const Site* winner = nullptr;  // The latest rule in this alternative that fired on `term`.
  };

  void note_miss(const Visit& visit, const Attempt& attempt, Record& record);
  void note_fired(const Site& rule, Word term);
  void note_chosen(const Visit& visit);
  void note_preempted(const Site& winner, Word term, const std::function<bool(SiteId)>& was_passed_over);
  void record_miss(Record& record, Nearness nearness, Word term, const std::function<std::string()>& describe_miss);
  [[nodiscard]] std::string describe_part(const Site& site, const Attempt& attempt, const MatchReport& match,
                                          Word term) const;
  [[nodiscard]] std::string summary(const Site& site, const Record& record) const;

  Context& context_;
  Abbreviator abbreviator_;
  Print print_;
  std::map<SiteId, Record> records_;
  std::vector<Attempt> attempts_;
  std::vector<Alternative> alternatives_;
};

}  // namespace pleach::internal::trace

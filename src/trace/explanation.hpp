// Why a rule did not fire: the few terms on which it came nearest, and what stood in the way on each.
//
// A miss is nearer the further the attempt got: past more conditions, or else with more of the left side fitting.
// A term that the left side fits counts as a miss too if an earlier alternative of the same choice took it. In a
// rewrite system, the rules of one symbol are such a choice.
#pragma once

#include <map>

#include "trace/fit.hpp"

namespace pleach::internal::trace {

class Explanation final : public Observer {
 public:
  /// Throws Error.
  Explanation(Context& context, const std::vector<std::string>& wanted, Print print);

  void enter(const Visit& visit) override;
  void bound(std::uint32_t node, Word value) override;
  void succeed(const Visit& visit, Word result) override;
  void fail(const Visit& visit, std::span<const Word> on) override;
  void cut_short(const Visit& visit) override;
  [[nodiscard]] std::size_t bytes_per_visit() const override { return sizeof(Attempt); }
  void report(const Diagnostic* failure) override;

 private:
  static constexpr std::size_t max_misses = 3;

  struct Nearness {
    enum class Stage : std::uint8_t { root, left_side, taken, condition };

    Stage stage;
    std::size_t progress = 0;
    std::ptrdiff_t fewer_faults = 0;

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
    std::vector<Miss> misses = {};  // The nearest first.
  };

  struct Attempt {
    std::size_t conditions_passed = 0;
    const Site* culprit = nullptr;  // The part that failed.
    std::vector<Term> failed_on = {};
    BoundVariables bound = {};
    bool has_tried_rule = false;
  };

  struct Alternative {
    Word term;
    const Site* taker = nullptr;  // The latest rule within it that fired on that term.
  };

  void note_miss(const Visit& visit, const Attempt& attempt, Record& record);
  void note_fired(const Site& rule, Word term);
  void note_chosen(const Visit& visit);
  void note_taken(const Site& taker, Word term, const std::function<bool(SiteId)>& was_passed_over);
  void offer(Record& record, Nearness nearness, Word term, const std::function<std::string()>& describe_miss);
  [[nodiscard]] std::string describe_part(const Site& site, const Attempt& attempt, const Fit& fit, Word term) const;
  [[nodiscard]] std::string summary(const Site& site, const Record& record) const;

  Context& context_;
  Sketcher sketcher_;
  Print print_;
  std::map<SiteId, Record> records_;
  std::vector<Attempt> attempts_;
  std::vector<Alternative> alternatives_;
};

}  // namespace pleach::internal::trace

// Finds the sites that cause faults, so that only those are left as they were.
//
// A fault names a range of the file. If one site lies there, it is tried again with more parentheses and then left. If
// several do, half of them are postponed, and come back after a round without faults. All faults are narrowed down at
// once, so the number of rounds grows with the logarithm of the number of sites in one range.
//
// Invariant: the last round has no faults, and every site is either applied in it or reported.
#pragma once

#include <map>

#include "codemod/check/sites.hpp"

namespace pleach::internal::codemod {

/// A place that the rules changed and that stays as it was, because rewriting it would give wrong code.
struct LeftSite {
  Range range;  // In the original file.
  std::string cause;
};

class Blame {
 public:
  explicit Blame(const Tree& file) : file_(file) {}

  /// For `with_sites`, in each round.
  [[nodiscard]] bool applies(const Site& site);
  /// Whether the site at this node is being tried with more parentheses.
  [[nodiscard]] bool is_doubtful(NodeId node) const;

  /// Ends a round. False if it was the last. Throws Error if no site can be at fault.
  [[nodiscard]] bool needs_another_round(std::span<const Fault> faults);

  [[nodiscard]] std::vector<LeftSite> left() const;
  /// Whether a site with this range was applied in the last round, or left.
  [[nodiscard]] bool has_dealt_with(Range range) const;

 private:
  enum class State : std::uint8_t { on_trial, cleared, postponed, left };

  struct Record {
    Range range;
    State state = State::on_trial;
    bool is_doubtful = false;
    unsigned acquittals = 0;
    unsigned applied_in = 0;  // The latest such round.
    unsigned judged_in = 0;
    std::string cause = {};
    Record* outer = nullptr;
  };

  /// Sorts the inner before the outer.
  using Key = std::pair<Offset, Offset>;
  [[nodiscard]] static Key key_of(Range range) { return {range.end, ~range.begin}; }

  [[nodiscard]] std::vector<Record*> suspects_in(Range range, bool includes_cleared);
  void index_applied();
  void judge(std::vector<Record*> suspects, const Fault& fault);
  void acquit(std::span<const Fault> faults);
  [[nodiscard]] bool start_next_trials();

  const Tree& file_;
  std::map<Key, Record> records_;
  std::vector<Record*> applied_;
  unsigned round_ = 1;
  bool has_doubtful_ = false;
  std::vector<std::pair<Record*, Range>> just_left_;  // For a syntax error at that place, in the latest round.
};

}  // namespace pleach::internal::codemod

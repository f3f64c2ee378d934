// Finds, by bisection, the sites whose rewriting gives wrong code, so that only those are left unchanged. Each *round*
// prints the file with some sites applied, and checks the text.
//
// A Fault names a range of the file. If one site lies there, that site is tried again with extra parentheses, and left
// unchanged if that fails too. If several do, half of them are postponed until a round has no faults. All faults are
// bisected at once, so the number of rounds grows with the logarithm of the number of sites in one range.
//
// Invariant: the last round has no faults, and every site is either applied in it or reported.
#pragma once

#include <map>

#include "codemod/check/sites.hpp"

namespace pleach::internal::codemod {

/// A site that is left unchanged, because rewriting it would give wrong code.
struct LeftSite {
  Range range;  // The range in the original file.
  std::string cause;
};

class SiteBisector {
 public:
  explicit SiteBisector(const Tree& file) : file_(file) {}

  /// Whether to apply a site's change in the current attempt to print the file. This is the callback for `with_sites`.
  [[nodiscard]] bool applies(const Site& site);
  /// Whether the site at this node is being tried again with extra parentheses.
  [[nodiscard]] bool wants_extra_parentheses(NodeId node) const;

  /// Ends one attempt to print the file, given the faults found in it, and returns whether another attempt is needed.
  /// Throws Error if there is a fault but no site that could cause it.
  [[nodiscard]] bool needs_another_round(std::span<const Fault> faults);

  [[nodiscard]] std::vector<LeftSite> left() const;
  /// Whether the site with this range was applied in the last round, or was left unchanged.
  [[nodiscard]] bool was_applied_or_left(Range range) const;

 private:
  enum class State : std::uint8_t { untested, accepted, postponed, left };

  struct Record {
    Range range;
    State state = State::untested;
    bool wants_extra_parentheses = false;
    unsigned retries = 0;
    unsigned applied_in = 0;  // The last round in which the site was applied.
    unsigned changed_in = 0;
    std::string cause = {};
    Record* outer = nullptr;
  };

  /// A key that sorts an inner range before the ranges around it.
  using Key = std::pair<Offset, Offset>;
  [[nodiscard]] static Key key_of(Range range) { return {range.end, ~range.begin}; }

  [[nodiscard]] std::vector<Record*> suspects_in(Range range, bool includes_accepted);
  void index_applied();
  void bisect(std::vector<Record*> suspects, const Fault& fault);
  void retry_wrongly_left(std::span<const Fault> faults);
  [[nodiscard]] bool resume_postponed();

  const Tree& file_;
  std::map<Key, Record> records_;
  std::vector<Record*> applied_;
  unsigned round_ = 1;
  bool has_extra_parentheses_ = false;
  /// The sites that the last round decided to leave unchanged because of a syntax error, each with the range of that
  /// error.
  std::vector<std::pair<Record*, Range>> just_left_;
};

}  // namespace pleach::internal::codemod

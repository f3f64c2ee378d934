// Numbers the sites (places in the rules) at which the stepper reports events for a trace.
#pragma once

#include "ir/rules.hpp"

namespace pleach::internal {

/// Site ids, in order: one for each rule, equal to its RuleId; then aside() for reducing a side of a condition,
/// traversal() for entering a term and next_child() for entering an argument; then one for each condition.
class SteppedSites {
 public:
  explicit SteppedSites(const ir::RuleSystem& system);

  [[nodiscard]] trace::SiteId aside() const { return rules(); }
  [[nodiscard]] trace::SiteId traversal() const { return rules() + 1; }
  [[nodiscard]] trace::SiteId next_child() const { return rules() + 2; }
  [[nodiscard]] trace::SiteId first_condition(RuleId rule) const { return first_conditions_[rule]; }

  [[nodiscard]] static std::vector<trace::Site> describe(const ir::RuleSystem& system);

 private:
  [[nodiscard]] trace::SiteId rules() const { return static_cast<trace::SiteId>(first_conditions_.size()); }

  std::vector<trace::SiteId> first_conditions_;
};

}  // namespace pleach::internal

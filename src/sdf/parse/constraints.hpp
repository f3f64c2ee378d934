// Evaluates layout constraints, which compare the lines and columns of the children of a production.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "sdf/parse/forest.hpp"

namespace pleach::internal::sdf {

class ConstraintChecker {
 public:
  ConstraintChecker(const Grammar& grammar, const Forest& forest, std::string_view text);

  /// Whether any production has a constraint. If not, the other functions must not be called.
  [[nodiscard]] bool is_needed() const { return !places_.empty(); }

  /// Returns a constraint of `production` that these children break, or null.
  [[nodiscard]] const Constraint* broken_by(const Production& production, std::span<const NodeId> children) const;

  /// Call it for each new node of a production, after its children.
  void measure(NodeId node);

  [[nodiscard]] std::size_t bytes() const {
    return places_.size() * sizeof(Place) + margins_.size() * 2 * sizeof(Margins);
  }

 private:
  struct Place {
    std::uint32_t line;
    std::uint32_t column;
  };

  /// The leftmost token below a node's first line, and the rightmost above its last. A line of 0 means there is none.
  struct Margins {
    Place left{};
    Place right{};
  };

  using Number = std::optional<std::int64_t>;

  [[nodiscard]] std::optional<Place> place_of(NodeId node, Constraint::Token token) const;
  [[nodiscard]] Number value_of(const Constraint& number, std::span<const NodeId> children) const;
  [[nodiscard]] bool holds(const Constraint& condition, std::span<const NodeId> children) const;
  [[nodiscard]] bool declaration_holds(const Constraint& declaration, std::span<const NodeId> children) const;

  const Grammar& grammar_;
  const Forest& forest_;
  std::vector<Place> places_;  // For each byte of the text.
  bool needs_margins_ = false;
  boost::unordered_flat_map<NodeId, Margins> margins_;
};

}  // namespace pleach::internal::sdf

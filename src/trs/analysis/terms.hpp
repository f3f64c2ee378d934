// Matching, unification and substitution on flat terms. None of them recurses, and each consumes fuel in proportion to
// the symbols that it touches.
#pragma once

#include <boost/unordered/unordered_flat_set.hpp>

#include "ir/rules.hpp"
#include "trs/analysis/fuel.hpp"

namespace pleach::internal::trs::analysis {

/// A substitution, keyed by variable number. It points into terms, which must outlive it.
using Bindings = boost::unordered_flat_map<std::uint32_t, FlatView>;

/// Returns a key that is equal for two nodes exactly when they have the same symbol, literal or variable.
[[nodiscard]] inline std::uint64_t head_of(const FlatNode& node) {
  return std::uint64_t{static_cast<std::uint8_t>(node.kind)} << 32 | node.value;
}

[[nodiscard]] inline bool is_variable(const FlatNode& node) { return node.kind == FlatNode::Kind::variable; }
[[nodiscard]] inline bool is_symbol(const FlatNode& node) { return node.kind == FlatNode::Kind::symbol; }
[[nodiscard]] inline bool same(FlatView a, FlatView b) { return std::ranges::equal(a, b); }
[[nodiscard]] inline FlatNode variable_node(std::uint32_t number) {
  return {.kind = FlatNode::Kind::variable, .value = number};
}

struct TermHash {
  std::size_t operator()(const FlatTerm& term) const;
};
using TermSet = boost::unordered_flat_set<FlatTerm, TermHash>;

/// Calls `visit(index, place)` for each argument of `term[at]`. `index` counts the arguments from 0, and `place` is the
/// argument's position in `term`.
template <typename Visit>
void for_each_argument(FlatView term, std::size_t at, const Visit& visit) {
  std::uint32_t index = 0;
  for (std::size_t place = at + 1; place < at + term[at].size; place += term[place].size) visit(index++, place);
}

[[nodiscard]] FlatTerm application(FlatNode head, std::span<const FlatView> arguments);

/// Returns `symbol` applied to distinct variables: f(X, Y, ...).
[[nodiscard]] FlatTerm most_general(SymbolId symbol, const SymbolTable& symbols);

[[nodiscard]] bool is_linear(FlatView term);

/// Returns one more than the highest variable number in `term`, or 0 if `term` is ground.
[[nodiscard]] std::uint32_t variable_limit(FlatView term);

/// Returns `term` with `offset` added to the number of each variable.
[[nodiscard]] FlatTerm shifted(FlatView term, std::uint32_t offset);

/// Returns `term` with a distinct variable for each occurrence of a variable.
[[nodiscard]] FlatTerm linearised(FlatView term);

/// Returns `term` with each variable replaced by a constant that occurs in no rule.
[[nodiscard]] FlatTerm frozen(FlatView term);

/// Renumbers the variables of `terms` together, from 0, in order of first occurrence.
void renumber_variables(const std::vector<FlatTerm*>& terms);

/// Whether `a` and `b` differ at a position where neither has a variable.
[[nodiscard]] bool clash(FlatView a, FlatView b, Fuel& fuel);

/// Matches `pattern` against `term`, extending `bindings`. The variables of `term` are treated as constants.
[[nodiscard]] bool match(FlatView pattern, FlatView term, Bindings& bindings, Fuel& fuel);
[[nodiscard]] FlatTerm instantiate(FlatView term, const Bindings& bindings, Fuel& fuel);
[[nodiscard]] ir::Condition instantiate(const ir::Condition& condition, const Bindings& bindings, Fuel& fuel);

/// Returns the most general unifier, if any. It is in triangular form, so apply it with resolve(), not instantiate().
[[nodiscard]] std::optional<Bindings> unifier(FlatView a, FlatView b, Fuel& fuel);
[[nodiscard]] FlatTerm resolve(FlatView term, const Bindings& unifier, Fuel& fuel);

/// Returns `term` with the subterm at `at` replaced by `part`.
[[nodiscard]] FlatTerm replaced(FlatView term, std::size_t at, FlatView part, Fuel& fuel);

/// Returns the first variable that `rule` uses before its left side or a condition binds it, such as y in f(x) -> g(y).
[[nodiscard]] std::optional<std::uint32_t> extra_variable(const ir::Rule& rule);

/// Whether two conditions relate the same terms, ignoring their kinds. The sides may be swapped, unless `a` matches a
/// pattern.
[[nodiscard]] bool have_same_sides(const ir::Condition& a, const ir::Condition& b);
[[nodiscard]] bool is_among(const ir::Condition& condition, std::span<const ir::Condition> others);

}  // namespace pleach::internal::trs::analysis

// Matching, unification and substitution on flat terms. Each is a loop, and pays for the symbols that it touches.
#pragma once

#include <boost/unordered/unordered_flat_set.hpp>

#include "ir/rules.hpp"
#include "trs/analysis/effort.hpp"

namespace pleach::internal::trs::analysis {

/// By the number of a variable. The terms that it views must outlive it.
using Bindings = boost::unordered_flat_map<std::uint32_t, FlatView>;

/// Equal for nodes with the same symbol, datum or variable.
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

/// Calls `visit(index, place)` for each argument of the node at `at`.
template <typename Visit>
void for_each_argument(FlatView term, std::size_t at, const Visit& visit) {
  std::uint32_t index = 0;
  for (std::size_t place = at + 1; place < at + term[at].size; place += term[place].size) visit(index++, place);
}

[[nodiscard]] FlatTerm application(FlatNode head, std::span<const FlatView> arguments);

/// f(X, Y, ...)
[[nodiscard]] FlatTerm most_general(SymbolId symbol, const SymbolTable& symbols);

[[nodiscard]] bool is_linear(FlatView term);

/// One more than the highest number of a variable.
[[nodiscard]] std::uint32_t variable_limit(FlatView term);

/// Adds `offset` to the number of each variable.
[[nodiscard]] FlatTerm shifted(FlatView term, std::uint32_t offset);

/// With a variable of its own for each occurrence of one.
[[nodiscard]] FlatTerm linearised(FlatView term);

/// With each variable turned into a constant that no rule knows.
[[nodiscard]] FlatTerm frozen(FlatView term);

/// Numbers the variables of several terms from 0, as they first occur.
void renumber_variables(const std::vector<FlatTerm*>& terms);

/// Whether they differ at a place where neither has a variable.
[[nodiscard]] bool clash(FlatView a, FlatView b, Effort& effort);

/// Extends `bindings`. The variables of `term` are constants.
[[nodiscard]] bool match(FlatView pattern, FlatView term, Bindings& bindings, Effort& effort);
[[nodiscard]] FlatTerm instantiate(FlatView term, const Bindings& bindings, Effort& effort);
[[nodiscard]] ir::Condition instantiate(const ir::Condition& condition, const Bindings& bindings, Effort& effort);

/// The most general one. Its terms may hold variables that it binds, so it is for resolve().
[[nodiscard]] std::optional<Bindings> unifier(FlatView a, FlatView b, Effort& effort);
[[nodiscard]] FlatTerm resolve(FlatView term, const Bindings& unifier, Effort& effort);

[[nodiscard]] FlatTerm replaced(FlatView term, std::size_t at, FlatView part, Effort& effort);

/// The first variable that a rule builds before any pattern of it has bound it.
[[nodiscard]] std::optional<std::uint32_t> extra_variable(const ir::Rule& rule);

/// Whatever their kinds. The sides of a comparison may be swapped.
[[nodiscard]] bool have_same_sides(const ir::Condition& a, const ir::Condition& b);
[[nodiscard]] bool is_among(const ir::Condition& condition, std::span<const ir::Condition> others);

}  // namespace pleach::internal::trs::analysis

// Turns priorities, associativity and `longest-match` into the Bars of productions.
//
// `A > B` bars B only at an end of A that B is open towards, so it removes readings but no sentence. The same conflict
// may hide deeper down: under `Mul > Add > Not`, the `!b` in `a * !b + c` would have to take `+ c`. So a low prefix
// operator is barred along the whole right edge of a left operand, and a low postfix one likewise.
#pragma once

#include "sdf/grammar/builder.hpp"

namespace pleach::internal::sdf {

struct Priority {
  ProductionId higher;
  ProductionId lower;
  Associativity associativity = Associativity::none;  // If set, neither is higher.
  std::vector<std::size_t> arguments = {};            // If there are any, `lower` is barred in just these children.
  bool is_transitive = true;
};

/// Sets `left_recursive` and `right_recursive` in every production. Nullable symbols must be marked.
void find_recursion(Grammar& grammar);

/// Call it after find_recursion().
void apply_priorities(const std::vector<Priority>& priorities, Grammar& grammar);

/// Gives the elements of the list at the end or the start of `production` to the innermost such list.
void apply_longest_match(ProductionId production, Builder& builder);

}  // namespace pleach::internal::sdf

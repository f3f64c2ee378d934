// Dynamic rules, turned into plain Stratego over the rule-set primitives.
//
// `rules(R : l -> r)` becomes a call that stores the values of the variables bound there, under a key made of those
// in `l`. The rule itself is lifted into a definition of `R`, which looks the key up and runs with the stored values.
#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "stratego/syntax/tree.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal::stratego {

/// Rewrites the definitions of `modules` so that no dynamic-rule node is left, and returns the definitions that this
/// gives rise to. `is_constant` tells whether a bare name is a nullary constructor or overlay, and not a variable.
[[nodiscard]] std::vector<syntax::Node> lift_dynamic_rules(std::span<syntax::Module> modules,
                                                           const std::function<bool(std::string_view)>& is_constant,
                                                           Diagnostics& diagnostics);

}  // namespace pleach::internal::stratego

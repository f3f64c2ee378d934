// Translates dynamic rules into plain Stratego that calls the rule-set primitives.
//
// `rules(R : l -> r)` becomes a call that stores a closure, with the values of the variables bound there, under a key
// built from `l`. The rule itself is lifted into a top-level definition of `R`, which looks up the key and runs the
// rule with the stored values.
#pragma once

#include <array>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "stratego/syntax/tree.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal::stratego {
namespace dynamic {

/// A dynamic rule `R` comes with a strategy for each of these, such as `bagof-R`.
inline constexpr std::array<std::string_view, 8> derived_prefixes = {"all-keys-",        "aux-", "bagof-", "bigbagof-",
                                                                     "innermost-scope-", "new-", "once-",  "undefine-"};

}  // namespace dynamic

/// Rewrites the definitions of `modules` so that no dynamic-rule node is left, and returns the generated definitions.
/// `is_constant` tells whether a bare name is a nullary constructor or overlay, and not a variable.
[[nodiscard]] std::vector<syntax::Node> lift_dynamic_rules(std::span<syntax::Module> modules,
                                                           const std::function<bool(std::string_view)>& is_constant,
                                                           Diagnostics& diagnostics);

}  // namespace pleach::internal::stratego

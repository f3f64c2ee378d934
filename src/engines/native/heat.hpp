// Which functions of a Stratego program are worth the compiler's time.
//
// Much of a tool runs once: its options, its set-up, its tests. Optimising that takes six times as long as
// translating it, and gains nothing.
#pragma once

#include <vector>

#include "ir/ir.hpp"

namespace pleach::internal::native {

/// By function: whether no loop can reach it. None is marked in a program that is quick to compile anyway.
[[nodiscard]] std::vector<bool> find_cold_functions(const ir::Module& module);

}  // namespace pleach::internal::native

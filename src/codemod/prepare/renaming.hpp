// Respells the variables that the rules have renamed, wherever their occurrences have moved in the result.
#pragma once

#include "codemod/prepare/walker.hpp"

namespace pleach::internal::codemod {

/// Applies those of `changes` that lie in a node. The others are in comments, which no term holds.
[[nodiscard]] Word with_renames(Word term, std::span<const Renames::Change> changes, ResultWalker& walker);

}  // namespace pleach::internal::codemod

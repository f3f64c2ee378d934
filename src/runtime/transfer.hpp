// Copies a term from one context to another.
#pragma once

#include "runtime/context.hpp"

namespace pleach::internal {

/// Returns a copy in `to` of `term`, a term of `from`. `to` must have no numerals. Throws Error if the copy would go
/// over the memory limit of `to`.
[[nodiscard]] Term copy_between(Context& from, Word term, Context& to);

}  // namespace pleach::internal

// Copies a term from one context to another.
#pragma once

#include "runtime/context.hpp"

namespace pleach::internal {

/// `to` must have no numerals. Throws Error if the copy would go over its memory limit.
[[nodiscard]] Term copy_between(Context& from, Word term, Context& to);

}  // namespace pleach::internal

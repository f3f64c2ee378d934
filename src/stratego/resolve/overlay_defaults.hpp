// `_ t` in an overlay matches anything and builds `t`. Without the space, Stratego 1 reads `_A` as one name.
#pragma once

#include <span>

#include "stratego/syntax/tree.hpp"

namespace pleach::internal::stratego::resolve {

/// Splits each such name in the overlays into a wildcard and its default, unless something has that name.
void split_overlay_defaults(std::span<syntax::Module> modules);

}  // namespace pleach::internal::stratego::resolve

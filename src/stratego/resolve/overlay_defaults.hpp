// In an overlay, `_ t` matches anything and builds `t`. Stratego 1 allows `_A` for `_ A`, but the lexer reads that as
// one name.
#pragma once

#include <span>

#include "stratego/syntax/tree.hpp"

namespace pleach::internal::stratego::resolve {

/// Splits each name like `_A` in the overlays into a wildcard and its default, unless `_A` is itself a constructor, an
/// overlay or a parameter.
void split_overlay_defaults(std::span<syntax::Module> modules);

}  // namespace pleach::internal::stratego::resolve

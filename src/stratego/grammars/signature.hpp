// The Stratego signature of an SDF3 module.
#pragma once

#include "sdf/syntax/tree.hpp"
#include "stratego/syntax/tree.hpp"

namespace pleach::internal::stratego::grammars {

/// A module that declares the constructors and injections of `grammar`, and not those of its imports. Each declaration
/// has the position of its production.
[[nodiscard]] syntax::Module signature_of(const sdf::syntax::Module& grammar);

}  // namespace pleach::internal::stratego::grammars

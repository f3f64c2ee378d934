// The implementation of the public Grammar.
#pragma once

#include <pleach/engine/grammar.hpp>

#include "api/errors.hpp"
#include "sdf/language.hpp"

namespace pleach::api::detail {

class LoadedGrammar {
 public:
  [[nodiscard]] static const sdf::Language& of(const Grammar& handle) { return *handle.language_; }
};

}  // namespace pleach::api::detail

// A variable belongs to its definition, and not to the strategy argument in which it stands. So in
// `map(\ x -> y where y := <f> x \)` the first call binds `y`, and each later one compares with that value.
#pragma once

#include "stratego/names/names.hpp"

namespace pleach::internal::stratego::names {

/// Warns of each variable that only one strategy argument uses, if that may be called several times within the
/// variable's scope.
void warn_of_shared_variables(Names& names, std::vector<Diagnostic>& warnings);

}  // namespace pleach::internal::stratego::names

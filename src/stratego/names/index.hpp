// Makes the index of names that editors use.
#pragma once

#include "stratego/names/names.hpp"
#include "support/name_index.hpp"

namespace pleach::internal::stratego::names {

/// Returns the type of the variable or the definition whose name stands at a place, or an empty string.
using TypeLookup = std::function<std::string(const Span&)>;

/// `names` is of a program as it is written: its quotations have not been expanded.
[[nodiscard]] NameIndex make_index(Names& names, const TypeLookup& type_at);

}  // namespace pleach::internal::stratego::names

// Deletes one imported name, with its brackets or its statement if those are left empty.
#pragma once

#include "codemod/imports/text_changes.hpp"
#include "codemod/names/scopes.hpp"

namespace pleach::internal::codemod {

/// `scopes` may be those of only a start of `text`.
[[nodiscard]] std::vector<Replacement> remove_import(const Import& import, const Scopes& scopes, std::string_view text);

}  // namespace pleach::internal::codemod

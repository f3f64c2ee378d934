// Prints the result of rules that use names: after the checked printing, it spells the names that quotations built,
// adds and removes imports, and renames within comments.
#pragma once

#include "codemod/check/checked_print.hpp"
#include "codemod/names/usings.hpp"

namespace pleach::internal::codemod {

/// Like print_file(). Imports change only if there are `usings`. Throws Error if the file must be skipped.
[[nodiscard]] Printed print_with_names(Word term, std::span<const Using> usings, Document& document, const Parse& parse,
                                       PrintingStack& stack, std::function<bool(const Site&)> wants = {});

}  // namespace pleach::internal::codemod

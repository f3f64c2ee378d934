// Finds the sorts of a grammar that are undefined or unused.
#pragma once

#include "sdf/grammar/grammar.hpp"
#include "sdf/grammar/modules.hpp"

namespace pleach::internal::sdf {

/// Reports each sort that a production or a start symbol uses, but that has no productions at that level. It is an
/// error unless the sort is declared.
void report_undefined_sorts(const Grammar& grammar, const Modules& modules, Diagnostics& diagnostics);

/// Warns of each sort that no start symbol leads to. A grammar with no start symbols, or with syntax errors, gets no
/// such warnings.
void report_unused_sorts(const Grammar& grammar, const Modules& modules, Diagnostics& diagnostics);

}  // namespace pleach::internal::sdf

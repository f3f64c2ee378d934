// Decides how to write each name that a quotation built, and which imports the file then needs and no longer needs.
//
// It works on the printed text, in which those names are still spelled as in their quotations. So it sees the scopes
// that the names really stand in, and only the sites that were really rewritten.
#pragma once

#include "codemod/imports/adding.hpp"

namespace pleach::internal::codemod {

struct ImportPlan {
  std::vector<Replacement> spellings;
  std::vector<NewImport> additions;
  std::vector<const Import*> removals;  // Among the imports of the printed text.
};

/// `printed` are the scopes of the printed text, and `placements` say where each term is in it. Throws Error if a name
/// cannot be written at its place.
[[nodiscard]] ImportPlan plan_imports(const Scopes& printed, std::span<const Placement> placements,
                                      std::span<const Using> usings, Document& document);

/// The same for C and C++, where names keep their spelling and headers are only added.
[[nodiscard]] ImportPlan plan_includes(const Scopes& printed, std::span<const Placement> placements,
                                       std::span<const Using> usings, const Document& document);

}  // namespace pleach::internal::codemod

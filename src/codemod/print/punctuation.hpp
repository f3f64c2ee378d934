// Inserts what the printed text needs in order to parse as its term: brackets, and spaces between tokens that would
// fuse.
//
// prepare/brackets.hpp finds the brackets that a term needs in any layout. Those that depend on the text are found
// here: around a line break that would end a statement, and around an operand whose first token would fuse with the one
// before it, as in `-(-a)`.
#pragma once

#include "codemod/prepare/brackets.hpp"
#include "codemod/print/printer.hpp"

namespace pleach::internal::codemod {

/// Printed text that has not been checked yet, with the positions that later steps need.
struct Draft {
  std::string text;
  std::vector<Edit> edits;
  std::vector<Placement> placements;
  std::vector<DisplacedComment> displaced = {};
  std::vector<Offset> new_statements = {};  // See Printer::take_new_statements.

  /// Applies the sorted `insertions`, and updates all positions.
  void insert(std::span<const Insertion> insertions);
};

void punctuate(Draft& draft, const Bracketed& bracketed, ResultWalker& walker);

/// Returns a `;` to insert before each new statement that parsed as a continuation of the previous one, as `(a)` can in
/// JavaScript. `tree` is the parse of `draft.text`.
[[nodiscard]] std::vector<Insertion> missing_guards(const Draft& draft, const Tree& tree);

}  // namespace pleach::internal::codemod

// What the printed text needs so that it is read as its term: brackets, and spaces between tokens that would fuse.
//
// The brackets that a term needs in any layout are known before it is printed. Those that depend on the text are found
// here: round a line break that would end a statement, and round an operand whose first token would join the one
// before.
#pragma once

#include "codemod/fit/brackets.hpp"
#include "codemod/print/printer.hpp"

namespace pleach::internal::codemod {

/// A printed text, and where everything in it came from.
struct Draft {
  std::string text;
  std::vector<Edit> edits;
  std::vector<Placement> placements;
  std::vector<DisplacedComment> displaced = {};
  std::vector<Offset> new_statements = {};  // Where one starts that has a new statement before it.

  /// `insertions` are sorted.
  void insert(std::span<const Insertion> insertions);
};

void punctuate(Draft& draft, const Bracketed& bracketed, Walk& walk);

/// A guard before each new statement that is read as the continuation of the one before it. `tree` is that of the
/// draft.
[[nodiscard]] std::vector<Insertion> missing_guards(const Draft& draft, const Tree& tree);

}  // namespace pleach::internal::codemod

// Keeps the line breaks and comments between the children of a node that a rule rebuilds.
//
// A quotation is usually written on one line, while the code that it matches may break before each dot of a call chain,
// or have a comment above an `else`. So each node of a quotation looks for its *model*, the node of the file that it
// rebuilds. Where two children are adjacent in both, the model's text between them is printed.
#pragma once

#include "codemod/print/layout.hpp"

namespace pleach::internal::codemod {

struct BorrowedGap {
  Range replaced;  // The text between two children in the quotation.
  Range text;      // The text of the file to print in its place.
};

/// Returns the model of the quotation's `node`, from which `term` is printed, or no_node. `frame` must be that of a
/// quotation.
[[nodiscard]] NodeId model_of(const Document& document, Word term, const Frame& frame, NodeId node);

/// Returns the gaps of `node` to take from its model, in source order. Gaps inside a list are left to list_plan.hpp.
[[nodiscard]] std::vector<BorrowedGap> gaps_to_borrow(const Tree& quotation, NodeId node, const Tree& file,
                                                      NodeId model);

}  // namespace pleach::internal::codemod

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

/// Returns the node of the file that the quotation's `node` rebuilds, or no_node. `term` is the term being printed from
/// `node`, and `frame` must be that of a quotation.
[[nodiscard]] NodeId model_of(const Document& document, Word term, const Frame& frame, NodeId node);

/// `model` is the file's node that the quotation's `node` rebuilds. Returns, in source order, the texts between the
/// children of `model` to print in place of the quotation's. Text inside a list is left to list_plan.hpp.
[[nodiscard]] std::vector<BorrowedGap> gaps_to_borrow(const Tree& quotation, NodeId node, const Tree& file,
                                                      NodeId model);

}  // namespace pleach::internal::codemod

// The line breaks and comments between the parts of a node that a rule rebuilds.
//
// A quotation is usually written on one line, while the code that it matches may break before each dot of a chain, or
// have a comment above an `else`. So a node of a quotation looks for its *model*, the node of the file that it
// rebuilds, and prints the model's text between any two parts that are neighbours in both.
#pragma once

#include "codemod/print/layout.hpp"

namespace pleach::internal::codemod {

struct BorrowedGap {
  Range replaced;  // In the quotation.
  Range text;      // In the file.
};

/// The model of `node`, which `term` is printed like, or no_node. `frame` must be that of a quotation.
[[nodiscard]] NodeId model_of(const Document& document, Word term, const Frame& frame, NodeId node);

/// In order. None of them lies between the brackets or the elements of a list.
[[nodiscard]] std::vector<BorrowedGap> gaps_to_borrow(const Tree& quotation, NodeId node, const Tree& file,
                                                      NodeId model);

}  // namespace pleach::internal::codemod

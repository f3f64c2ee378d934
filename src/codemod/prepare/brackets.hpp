// Finds the nodes of a result that need brackets, from the language's precedences and its `places` (places.hpp).
//
// A child that is still where it was written, in the file or in a quotation, needs none. Any other is checked against
// its new position: the precedence required there, the operators on either side, and the restrictions of the enclosing
// nodes. Inside code that has moved as a whole, only the first and last operands are checked, and any other nodes that
// a restriction covers.
#pragma once

#include <functional>
#include <unordered_map>

#include "codemod/prepare/walker.hpp"

namespace pleach::internal::codemod {

struct Bracketed {
  /// A term equal to the input, in which each node that needs brackets is a distinct copy, so that its address can be a
  /// key.
  Word term;
  /// The brackets for each such node, such as "()" or "{  }". The first half goes before the node, and the second half
  /// after it.
  std::unordered_map<Word, std::string_view> brackets = {};
};

/// Finds the nodes of `term` that need brackets. If `wants_extra_parentheses` is true for a replaced node of the file,
/// every compound operand in its replacement gets parentheses, whatever its precedence.
[[nodiscard]] Bracketed add_brackets(Word term, ResultWalker& walker,
                                     const std::function<bool(NodeId)>& wants_extra_parentheses);

}  // namespace pleach::internal::codemod

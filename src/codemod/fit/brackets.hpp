// Finds the nodes of a result that need brackets, from the language's precedences and restricted places.
//
// A child that stands where it was written, in the file or in a quotation, is known to fit. Any other is tested against
// its place: its level, the operators on either side of it, and the restrictions that reach it from the nodes above.
// A capture is looked into only along those of its edges that a new neighbour could affect.
#pragma once

#include <functional>
#include <unordered_map>

#include "codemod/fit/walk.hpp"

namespace pleach::internal::codemod {

struct Bracketed {
  /// Equal to the term that was given. A node that needs brackets has an address of its own in it.
  Word term;
  /// The opening and the closing text, which are each one half.
  std::unordered_map<Word, std::string_view> brackets = {};
};

/// Where `is_doubtful` holds of the node of the file that was replaced, every operand of the new text gets parentheses.
[[nodiscard]] Bracketed add_brackets(Word term, Walk& walk, const std::function<bool(NodeId)>& is_doubtful);

}  // namespace pleach::internal::codemod

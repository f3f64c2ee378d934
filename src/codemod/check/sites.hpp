// Sites: the places of the file that rules have changed, each of which can be given back its old term.
//
// A site is a node or a run of nodes that a quotation has replaced, a node that plain constructors have replaced, or
// the children of a node in which they differ from the file's. It is known by its range in the file. Sites may lie in
// the captures of other sites. A change in code that was copied from elsewhere is part of the site that holds the copy.
#pragma once

#include <functional>

#include "codemod/fit/walk.hpp"

namespace pleach::internal::codemod {

struct Site {
  Range range;
  NodeId first;  // No_node if it only inserts.
  NodeId last;
  bool gives_expression;  // One expression has taken its place.
};

/// The term with the old code at each site that `applies` refuses. It is asked about the outer sites first.
[[nodiscard]] Word with_sites(Word term, Walk& walk, const std::function<bool(const Site&)>& applies);

}  // namespace pleach::internal::codemod

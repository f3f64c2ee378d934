// A site is a place in the file that the rules have changed, and whose change can be undone by itself.
//
// It is a node or a run of nodes that a quotation replaced, a node that plain constructors replaced, or those children
// of a node that differ from the file's. A site is identified by its range in the file, and may lie inside code that a
// variable captured at another site. A change in code that was copied from elsewhere belongs to the site that holds the
// copy.
#pragma once

#include <functional>

#include "codemod/prepare/walker.hpp"

namespace pleach::internal::codemod {

struct Site {
  Range range;
  NodeId first;  // The first replaced node, or no_node if the site is only an insertion.
  NodeId last;
  bool gives_expression;  // Whether the replacement is a single expression.
};

/// Returns the term with the old code restored at each site for which `applies` returns false. It calls `applies` on
/// outer sites first.
[[nodiscard]] Word with_sites(Word term, ResultWalker& walker, const std::function<bool(const Site&)>& applies);

}  // namespace pleach::internal::codemod

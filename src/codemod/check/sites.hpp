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

using SiteTest = std::function<bool(const Site&)>;

/// Returns the term with the old code restored at each site for which `wants`, which may be null, or else `applies`
/// returns false. It asks about outer sites first. Changes in the code that a site has captured are dropped with that
/// site, since they may be a part of its rule's work, unless `wants` is there to be asked about them.
[[nodiscard]] Word with_sites(Word term, ResultWalker& walker, const SiteTest& wants, const SiteTest& applies);

}  // namespace pleach::internal::codemod

#include "sdf/parse/parser.hpp"

#include "sdf/parse/disambiguate.hpp"
#include "sdf/parse/glr.hpp"
#include "sdf/parse/syntax_error.hpp"

namespace pleach::internal::sdf {

Tree Parser::parse(const Source& source, const std::vector<ProductionId>& starts, const Limits& limits,
                   Ambiguities ambiguities) {
  // Two readings are enough for an error, but under `longest-match` a third may beat both.
  Recognition found =
      recognise(*this, source, starts, limits, grammar_.has_longest_match() ? Ambiguities::keep : ambiguities);
  if (found.tree.root == NodeId::none) throw Error(syntax_error(*this, found, starts, limits));
  disambiguate(found.tree, found.has_alternatives, grammar_, limits, ambiguities);
  return std::move(found.tree);
}

}  // namespace pleach::internal::sdf

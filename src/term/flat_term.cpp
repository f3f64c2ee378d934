#include "term/flat_term.hpp"

namespace pleach::internal {

std::vector<FlatView> arguments_of(FlatView term) {
  std::vector<FlatView> arguments;
  for (std::size_t at = 1; at < term[0].size; at += term[at].size) arguments.push_back(subterm(term, at));
  return arguments;
}

void measure(FlatTerm& term, const SymbolTable& symbols) {
  for (std::size_t at = term.size(); at-- > 0;) {
    std::uint32_t size = 1;
    for (std::uint32_t i = arity_of(term[at], symbols); i > 0; --i) size += term[at + size].size;
    term[at].size = size;
  }
}

std::vector<FlatTerm> renumber(TermList list, SymbolTable& symbols) {
  std::vector<SymbolId> ids;
  for (SymbolId id = 0; id < list.symbols.size(); ++id) {
    ids.push_back(id < builtin::count ? id : symbols.intern(list.symbols[id].name, list.symbols[id].arity));
  }
  for (FlatTerm& term : list.terms) {
    for (FlatNode& node : term) {
      if (node.kind == FlatNode::Kind::symbol) node.value = ids[node.value];
    }
  }
  return std::move(list.terms);
}

}  // namespace pleach::internal

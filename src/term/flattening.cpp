#include "term/flattening.hpp"

#include <algorithm>
#include <limits>

#include "term/values.hpp"

namespace pleach::internal {

std::optional<FlatTerm> flatten_term(Word term, const SymbolTable& symbols) {
  FlatTerm flat;
  for (std::vector<Word> waiting{term}; !waiting.empty();) {
    const Word next = waiting.back();
    waiting.pop_back();
    const std::optional<Application> root = as_application(next);
    const std::int64_t number = as_integer(next).value_or(-1);
    if (is_cons(decoration_of(next).annotations)) return std::nullopt;
    if (!root && (number < 0 || number > std::numeric_limits<std::uint32_t>::max())) return std::nullopt;
    if (root) waiting.insert(waiting.end(), root->arguments.rbegin(), root->arguments.rend());
    flat.push_back(root ? symbol_node(root->symbol)
                        : FlatNode{FlatNode::Kind::integer, 0, static_cast<std::uint32_t>(number)});
  }
  measure(flat, symbols);
  return flat;
}

Term build_term(FlatView term, Heap& heap, const SymbolTable& symbols) {
  std::vector<Word> built;
  for (auto node = term.rbegin(); node != term.rend(); ++node) {
    const std::size_t rest = built.size() - arity_of(*node, symbols);
    const std::span<Word> arguments = std::span(built).subspan(rest);
    std::ranges::reverse(arguments);
    const Word made =
        arguments.empty() ? immediate_of(*node, symbols) : make_application(heap, symbols, node->value, arguments);
    built.resize(rest);
    built.push_back(made);
  }
  return {heap, built.back()};
}

}  // namespace pleach::internal

// What the productions share: lists in brackets, and the limit on nesting.
#include "stratego/syntax/grammar.hpp"

namespace pleach::internal::stratego::syntax {

Error Grammar::too_deep(const Span& span) {
  return Error(error(Code::too_large, span, "this is nested more than {} levels deep", max_nesting)
                   .help("give a part of it a definition of its own, or read a large term from a file"));
}

void Grammar::check_depth(const Node& tree, std::size_t depth) {
  if (depth == max_nesting && !tree.children.empty()) throw too_deep(tree.span);
  for (const Node& child : tree.children) check_depth(child, depth + 1);
}

std::vector<Node> Grammar::items(Production item) {
  std::vector<Node> all;
  if (next().closes() || at(TokenType::bar)) return all;
  const EnclosureGuard inside(*this, Enclosure::brackets);
  do {
    all.push_back((this->*item)());
  } while (accept(TokenType::comma));
  return all;
}

Node Grammar::group(Production item) {
  const Index first = here();
  return node(Kind::group, first, items(item));
}

Node Grammar::enclosed(Production item) {
  const Index opener = expect(TokenType::open_round, "`(`");
  const EnclosureGuard inside(*this, Enclosure::brackets);
  Node inner = (this->*item)();
  close(opener, TokenType::close_round, "`)`");
  return inner;
}

std::vector<Node> Grammar::round_items(Production item) {
  const Index opener = take();
  std::vector<Node> all = items(item);
  close(opener, TokenType::close_round, "`)`");
  return all;
}

/// Parses `[a, b | t]`. Returns the elements followed by the tail, which is a `nothing` node if absent.
std::vector<Node> Grammar::square_items(Production item) {
  const Index opener = take();
  const EnclosureGuard inside(*this, Enclosure::brackets);
  std::vector<Node> all = items(item);
  all.push_back(accept(TokenType::bar) ? (this->*item)() : Node());
  close(opener, TokenType::close_square, "`]`");
  return all;
}

/// Parses `(a, b | c)`. Returns the groups before and after the `|`. Without a `|`, the second is a `nothing` node.
std::vector<Node> Grammar::arguments(Production strategy_item, Production term_item) {
  const Index opener = take();
  Node strategies = group(strategy_item);
  Node terms = accept(TokenType::bar) ? group(term_item) : Node();
  close(opener, TokenType::close_round, "`)`");
  return nodes(std::move(strategies), std::move(terms));
}

}  // namespace pleach::internal::stratego::syntax

// The sorts and types of Stratego 1 and 2. A type that later passes do not need, such as a function type, is parsed as
// a wildcard, like `?`.
#include "stratego/syntax/grammar.hpp"

namespace pleach::internal::stratego::syntax {

/// Parses `A * B * C`, and returns the types.
std::vector<Node> Grammar::factors() {
  std::vector<Node> all;
  do {
    all.push_back(simple_type());
    // In `A* B`, the lexer has read the `*` as part of the name `A*`.
  } while ((is(here() - 1, TokenType::name) && text(here() - 1).ends_with('*')) || accept(TokenType::star));
  return all;
}

Node Grammar::simple_type() {
  const DepthGuard level(*this);
  const Index first = here();
  if (at(TokenType::open_round)) {
    std::vector<Node> elements = round_items(&Grammar::function_type);
    return elements.size() == 1 ? std::move(elements[0]) : node(Kind::tuple, first, std::move(elements));
  }
  if (at(TokenType::open_square)) {
    square_items(&Grammar::type);
  } else if (!accept(TokenType::question)) {
    if (!at(TokenType::name) || starts_section(first)) throw unexpected("a type");
    Node sort = named(Kind::name, take());
    if (sort.text.ends_with('*')) {
      sort.text.pop_back();
      --sort.span.length;
    } else if (at(TokenType::open_round)) {
      sort.kind = Kind::application;
      sort.children = round_items(&Grammar::function_type);
    }
    return sort;
  }
  return node(Kind::wildcard, first, nodes(Node()));
}

Node Grammar::type() {
  const Index first = here();
  std::vector<Node> all = factors();
  return all.size() == 1 ? std::move(all[0]) : node(Kind::tuple, first, std::move(all));
}

/// Parses a type or `A -> B`. Returns a wildcard for the latter.
Node Grammar::function_type() {
  const Index first = here();
  Node argument = type();
  if (!at(TokenType::arrow)) return argument;
  while (accept(TokenType::arrow)) type();
  return node(Kind::wildcard, first, nodes(Node()));
}

/// Whether the types of a strategy's parameters come next, as in `(A -> B | C) D -> E`.
bool Grammar::at_parameter_types() const {
  const Index follower = after(here());
  return at(TokenType::open_round) &&
         (is(follower, TokenType::name) || is(follower, TokenType::question) || is(follower, TokenType::open_round));
}

Node Grammar::strategy_type() {
  const DepthGuard level(*this);
  if (at_parameter_types()) arguments(&Grammar::strategy_type, &Grammar::type);
  return function_type();
}

/// Parses the `a` of `sorts List(a)`, or the `*` of `sorts List(*)`.
Node Grammar::sort_parameter() {
  if (!at(TokenType::star)) return type();
  while (at(TokenType::star)) take();
  return {};
}

}  // namespace pleach::internal::stratego::syntax

// Sorts and types, of both versions. A type that the tree has no use for becomes a wildcard, as `?` does.
#include "stratego/syntax/grammar.hpp"

namespace pleach::internal::stratego::syntax {

/// `A * B * C`.
std::vector<Node> Grammar::factors() {
  std::vector<Node> all;
  do {
    all.push_back(simple_type());
    // The lexer takes the `A*` of `A* B` for one name.
  } while ((is(here() - 1, Sign::name) && text(here() - 1).ends_with('*')) || accept(Sign::star));
  return all;
}

Node Grammar::simple_type() {
  const Level level(*this);
  const Index first = here();
  if (at(Sign::open_round)) {
    std::vector<Node> elements = round_items(&Grammar::function_type);
    return elements.size() == 1 ? std::move(elements[0]) : node(Kind::tuple, first, std::move(elements));
  }
  if (at(Sign::open_square)) {
    square_items(&Grammar::type);
  } else if (!accept(Sign::question)) {
    if (!at(Sign::name) || starts_section(first)) throw unexpected("a type");
    Node sort = named(Kind::name, take());
    if (sort.text.ends_with('*')) {
      sort.text.pop_back();
      --sort.span.length;
    } else if (at(Sign::open_round)) {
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

/// A type, or `A -> B`.
Node Grammar::function_type() {
  const Index first = here();
  Node argument = type();
  if (!at(Sign::arrow)) return argument;
  while (accept(Sign::arrow)) type();
  return node(Kind::wildcard, first, nodes(Node()));
}

/// Whether the types of a strategy's parameters come next, as in `(A -> B | C) D -> E`.
bool Grammar::at_parameter_types() const {
  const Index follower = after(here());
  return at(Sign::open_round) &&
         (is(follower, Sign::name) || is(follower, Sign::question) || is(follower, Sign::open_round));
}

Node Grammar::strategy_type() {
  const Level level(*this);
  if (at_parameter_types()) arguments(&Grammar::strategy_type, &Grammar::type);
  return function_type();
}

/// The `a` of `sorts List(a)`, or the `*` of `sorts List(*)`.
Node Grammar::sort_parameter() {
  if (!at(Sign::star)) return type();
  while (at(Sign::star)) take();
  return {};
}

}  // namespace pleach::internal::stratego::syntax

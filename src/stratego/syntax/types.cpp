// The sorts and types of Stratego 1 and 2.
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
    std::vector<Node> elements = round_items(&Grammar::term_type);
    return elements.size() == 1 ? std::move(elements[0]) : node(Kind::tuple_type, first, std::move(elements));
  }
  if (at(TokenType::open_square)) {
    square_items(&Grammar::type);
  } else if (!accept(TokenType::question)) {
    if (!at(TokenType::name) || starts_section(first)) throw unexpected("a type");
    Node sort = named(Kind::sort, take());
    if (sort.text.ends_with('*')) {
      sort.text.pop_back();
      --sort.span.length;
    } else if (at(TokenType::open_round)) {
      sort.children = round_items(&Grammar::term_type);
      // Stratego 1 writes `Tuple([A, B])`, and that stays a sort without constructors.
      if (sort.text == "Tuple" && sort.children.size() != 1)
        return node(Kind::tuple_type, first, std::move(sort.children));
    }
    return sort;
  }
  return node(Kind::dynamic_type, first);
}

Node Grammar::type() {
  const Index first = here();
  std::vector<Node> all = factors();
  return all.size() == 1 ? std::move(all[0]) : node(Kind::tuple_type, first, std::move(all));
}

/// Parses the type of a term. Stratego 1 allows `A -> B` there, which says nothing of the term.
Node Grammar::term_type() {
  const Index first = here();
  Node argument = type();
  if (!at(TokenType::arrow)) return argument;
  while (accept(TokenType::arrow)) type();
  return node(Kind::dynamic_type, first);
}

/// Whether the types of a strategy's parameters come next, as in `(A -> B | C) D -> E`.
bool Grammar::at_parameter_types() const {
  const Index follower = after(here());
  return at(TokenType::open_round) && !(token(follower).starts_line && starts_definition(follower)) &&
         !starts_section(follower) &&
         (is(follower, TokenType::name) || is(follower, TokenType::question) || is(follower, TokenType::open_round));
}

/// Parses `(A -> B | C)` if `is_there`. Returns two groups, of which either may be empty.
std::vector<Node> Grammar::parameter_types(bool is_there) {
  std::vector<Node> groups = is_there ? arguments(&Grammar::strategy_type, &Grammar::type) : nodes(Node(), Node());
  for (Node& each : groups) {
    if (!each.is_present()) each = node(Kind::group, here());
  }
  return groups;
}

/// Parses `A -> B`, `TP` or `?`, and adds its input and its result to `parts`.
void Grammar::add_input_and_result(std::vector<Node>& parts) {
  parts.push_back(type());
  parts.push_back(accept(TokenType::arrow) ? term_type() : Node());
}

Node Grammar::strategy_type() {
  const DepthGuard level(*this);
  const Index first = here();
  std::vector<Node> parts = parameter_types(at_parameter_types());
  add_input_and_result(parts);
  return node(Kind::strategy_type, first, std::move(parts));
}

/// Parses what follows the name in `f(A -> B | C) :: D -> E`, or in `f :: (A -> B | C) D -> E`.
Node Grammar::declaration(Index name) {
  std::vector<Node> parts = parameter_types(at(TokenType::open_round));
  expect(TokenType::double_colon, "`::`");
  if (!in_overlay_ && at_parameter_types()) parts = parameter_types(true);
  add_input_and_result(parts);
  return named(Kind::strategy_type, name, std::move(parts));
}

/// Parses the `a` of `sorts List(a)`, or the `*` of `sorts List(*)`.
Node Grammar::sort_parameter() {
  const Index first = here();
  if (!at(TokenType::star)) return type();
  while (at(TokenType::star)) take();
  return node(Kind::dynamic_type, first);
}

}  // namespace pleach::internal::stratego::syntax

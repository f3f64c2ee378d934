// The syntax of dynamic rules: `rules(..)`, scopes, forks and fixed points.
#include "stratego/syntax/grammar.hpp"

namespace pleach::internal::stratego::syntax {

/// Returns the index after the rule names `R, S` or `~t` at `index`, or `index` if there are none. It does not look
/// past a `<s>` in `t` that is outside brackets.
Cursor::Index Grammar::after_rule_names(Index index) const {
  if (is(index, TokenType::tilde)) return is(index + 1, TokenType::name) ? after_head(index + 1) : after(index + 1);
  if (!token(index).is_identifier()) return index;
  while (is(index + 1, TokenType::comma) && token(index + 2).is_identifier()) index += 2;
  return index + 1;
}

/// Whether rule names and a slash, as in `R/`, start at `index`. A backslash before them then begins the operator
/// `\R/`, and not a lambda.
bool Grammar::names_to_unite_at(Index index) const {
  const Index slash = after_rule_names(index);
  return is(index, TokenType::tilde) || (slash != index && is(slash, TokenType::slash));
}

Grammar::Fork Grammar::fork_ahead() const {
  if (at(TokenType::backslash)) return names_to_unite_at(here() + 1) ? Fork::unite : Fork::none;
  if (!at(TokenType::slash)) return Fork::none;
  const Index backslash = after_rule_names(here() + 1);
  return is(backslash, TokenType::backslash) && unites_too(backslash + 1) ? Fork::both : Fork::intersect;
}

/// Whether the backslash before `index` is followed by more rule names of the same operator, as `S` in `a /R\S/ b`. In
/// `a /R\ b /R\ c`, `b` is an operand instead.
bool Grammar::unites_too(Index index) const {
  if (!names_to_unite_at(index)) return false;
  const Index slash = after_rule_names(index);
  const Index backslash = after_rule_names(slash + 1);
  const bool another_fork_follows = backslash != slash + 1 && is(backslash, TokenType::backslash);
  return is(index, TokenType::tilde) || !another_fork_follows ||
         (touches_previous(slash) && !touches_previous(slash + 1));
}

Node Grammar::forks(Fork loosest) {
  const Index first = here();
  Node left = matched();
  for (Fork fork = fork_ahead(); fork >= loosest; fork = fork_ahead()) {
    const DepthGuard level(*this);
    auto [intersected, united] = fork_operator();
    left = node(Kind::fork, first, nodes(std::move(left), forks(fork), std::move(intersected), std::move(united)));
  }
  return left;
}

/// Parses `/R\`, `\S/` or `/R\S/`. Returns the names to intersect and the names to unite.
std::pair<Node, Node> Grammar::fork_operator() {
  const Index opener = here();
  const bool intersects = accept(TokenType::slash);
  Node intersected = intersects ? rule_names(&Grammar::rule_name) : Node();
  close(opener, TokenType::backslash, "`\\`");
  if (intersects && !unites_too(here())) return {std::move(intersected), Node()};
  Node united = rule_names(&Grammar::rule_name);
  close(opener, TokenType::slash, "`/`");
  return {std::move(intersected), std::move(united)};
}

Node Grammar::fixed_point() {
  const Index first = here();
  auto [intersected, united] = fork_operator();
  if (!accept(TokenType::star)) {
    throw Error(error(Code::syntax, span_from(first), "expected a strategy before this fork, or `*` after it"));
  }
  DepthGuard level(*this);
  return node(Kind::fixed_point, first, nodes(operand(level), std::move(intersected), std::move(united)));
}

Node Grammar::dynamic_scope() {
  const Index opener = take();
  const EnclosureGuard inside(*this, Enclosure::brackets);
  Node names = rule_names(&Grammar::labelled_rule_name);
  expect(TokenType::colon, "`:` after the names of the rules");
  Node body = strategy();
  close(opener, TokenType::close_scope, "`|}`");
  return node(Kind::dynamic_scope, opener, nodes(std::move(names), std::move(body)));
}

Node Grammar::rule_names(Production item) {
  const Index first = here();
  if (accept(TokenType::tilde)) return node(Kind::computed_names, first, nodes(term()));
  return at(TokenType::name) ? group(item) : node(Kind::group, first);
}

Node Grammar::rule_name() { return named(Kind::rule_name, expect_identifier("the name of a rule"), nodes(Node())); }

Node Grammar::labelled_rule_name() {
  Node name = rule_name();
  add_label(name);
  return name;
}

/// Parses the scope label `.l` or `+l` after a rule's name, if there is one, and makes `l` the last child of `name`.
void Grammar::add_label(Node& name) {
  if (!at(TokenType::dot) && !at(TokenType::plus)) return;
  name.number = at(TokenType::plus) ? 1 : 0;
  take();
  const EnclosureGuard inside(*this, Enclosure::brackets);
  name.children.back() = term();
}

bool Grammar::starts_dynamic_rule(Index index) const {
  switch (token(after_head(index)).type) {
    case TokenType::dot:
    case TokenType::colon:
    case TokenType::colon_plus:
    case TokenType::colon_minus:
    case TokenType::colon_equals:
    case TokenType::colon_plus_equals: return true;
    case TokenType::plus: return token(index).starts_line;
    default: return false;
  }
}

Node Grammar::dynamic_rules() {
  const Index keyword = take();
  const Index opener = take();
  const EnclosureGuard inside(*this, Enclosure::dynamic_rules);
  std::vector<Node> rules;
  const bool is_closed = token(opener).partner != 0;
  while (next().is_identifier() && (is_closed || !is(after_head(here()), TokenType::equals))) {
    rules.push_back(dynamic_rule());
  }
  close(opener, TokenType::close_round, "`)`");
  return node(Kind::dynamic_rules, keyword, std::move(rules));
}

Node Grammar::dynamic_rule() {
  const Index name = take();
  const bool has_parameters = at(TokenType::open_round);
  Node head = named(Kind::rule_head, name, parameters());
  head.children.emplace_back();
  add_label(head);

  const TokenType type = next().type;
  const auto assign = [&](Node key) {
    const Kind kind = is(take(), TokenType::colon_equals) ? Kind::assign_rule : Kind::append_rule;
    return node(kind, name, nodes(std::move(head), std::move(key), term()));
  };
  if (at(TokenType::colon_equals) || at(TokenType::colon_plus_equals)) return assign(Node());
  if (accept(TokenType::colon_minus)) return node(Kind::undefine_rule, name, nodes(std::move(head), term()));
  if (!accept(TokenType::colon) && !accept(TokenType::colon_plus)) {
    if (head.number == 0 || has_parameters) throw unexpected("`:`, `:+`, `:-`, `:=` or `:+=`");
    return named(Kind::label_scope, name, nodes(std::move(head.children.back())));
  }

  const Index first = here();
  Node left = term();
  if (type == TokenType::colon && !at(TokenType::arrow)) {
    if (at(TokenType::colon_equals) || at(TokenType::colon_plus_equals)) return assign(std::move(left));
    return node(Kind::set_rule_match, name, nodes(std::move(head), std::move(left)));
  }
  std::vector<Node> parts = nodes(std::move(head), rule_from(first, std::move(left)), Node());
  if (at(Keyword::depends) && is(here() + 1, Keyword::on)) {
    go_to(here() + 2);
    parts.back() = term();
  }
  return node(type == TokenType::colon ? Kind::set_rule : Kind::add_rule, name, std::move(parts));
}

}  // namespace pleach::internal::stratego::syntax

// The operators of strategies, from the lowest precedence to the highest:
//
//   a <+ b    a + b    a +> b    a < b + c      all right-associative
//   a <* b                                      left-associative
//   a; b
//   a /R\S/ b,  then a \R/ b,  then a /R\ b     each right-associative
//   s => p                                      left-associative
//   /R\* s    <s> t    p := t    ?p    !t
//   s{s}      s#(s)
#include "stratego/syntax/grammar.hpp"

namespace pleach::internal::stratego::syntax {

/// Parses a strategy with its choice operators. `ends_at_plus` is set for the `b` of `a < b + c`, which a `+` ends.
Node Grammar::choice(bool ends_at_plus) {
  const auto at_alternative = [&] { return at(TokenType::left_choice) || (at(TokenType::plus) && !ends_at_plus); };
  const Index first = here();
  std::vector<Node> alternatives;
  for (;; take()) {
    const Index start = here();
    Node left = alternative();
    if (at_alternative()) {
      alternatives.push_back(std::move(left));
      continue;
    }
    if (at(TokenType::less)) {
      const DepthGuard level(*this);
      const Index guard = take();
      Node middle = choice(true);
      close(guard, TokenType::plus, "`+`");
      left = node(Kind::guarded, start, nodes(std::move(left), std::move(middle), choice(ends_at_plus)));
    } else if (accept(TokenType::right_choice)) {
      const DepthGuard level(*this);
      left = node(Kind::choice, start, nodes(choice(ends_at_plus), std::move(left)));
    }
    if (alternatives.empty()) return left;
    alternatives.push_back(std::move(left));
    return node(Kind::choice, first, std::move(alternatives));
  }
}

/// Returns `a <* b` as `let r = b in a < (r <+ id) + r end`.
Node Grammar::try_some(Index first, Node left, Node right) const {
  const Node call{Kind::reference, right.span, formatted("right%{}", here())};
  const Node none = node(Kind::group, here());
  Node defined{Kind::definition, right.span, call.text, 0, nodes(none, none, std::move(right))};
  Node tried = node(Kind::choice, first, nodes(call, node(Kind::id, first)));
  Node body = node(Kind::guarded, first, nodes(std::move(left), std::move(tried), call));
  return node(Kind::let, first, nodes(std::move(defined), std::move(body)));
}

Node Grammar::alternative() {
  const Index first = here();
  Node result = sequence();
  for (std::size_t depth = depth_; accept(TokenType::try_some); depth += 2) {
    if (depth >= max_nesting) throw too_deep(span(here()));
    result = try_some(first, std::move(result), sequence());
  }
  return result;
}

Node Grammar::sequence() {
  const Index first = here();
  Node only = recoverable(&Grammar::step);
  if (!at(TokenType::semicolon)) return only;
  std::vector<Node> steps = nodes(std::move(only));
  while (accept(TokenType::semicolon)) steps.push_back(recoverable(&Grammar::step));
  return node(Kind::sequence, first, std::move(steps));
}

Node Grammar::matched() {
  DepthGuard level(*this);
  const Index first = here();
  Node result = operand(level);
  while (accept(TokenType::double_arrow)) {
    level.nest_deeper();
    result = node(Kind::then_match, first, nodes(std::move(result), term()));
  }
  return result;
}

/// Whether the left side of `p := t` starts here. Most patterns look like congruences until the `:=`.
bool Grammar::at_pattern() const {
  if (at(TokenType::underscore) || at(TokenType::open_quotation)) return true;
  if (!starts_term(here())) return false;
  Index index = at(TokenType::name) || at(TokenType::string) ? after_head(here()) : after(here());
  while (is(index, TokenType::open_curly) || is(index, TokenType::hash))
    index = after(is(index, TokenType::hash) ? index + 1 : index);
  return is(index, TokenType::colon_equals) || is(index, TokenType::at) ||
         (is(index, TokenType::double_colon) && !(next().starts_line && enclosure_ == Enclosure::definitions));
}

Node Grammar::operand(DepthGuard& level) {
  const Index first = here();
  if (accept(TokenType::question)) return node(Kind::match, first, nodes(term()));
  if (accept(TokenType::bang)) return node(Kind::build, first, nodes(term()));
  if (at(TokenType::less)) return application(level);
  if (at(TokenType::slash) || (at(TokenType::backslash) && names_to_unite_at(first + 1))) return fixed_point();

  std::optional<Node> keyword = next().keyword == Keyword::none ? std::nullopt : keyword_strategy();
  if (!keyword && at_pattern()) return assignment(first, term());
  Node result = keyword ? std::move(*keyword) : simple_strategy();
  while (at(TokenType::open_curly) || at(TokenType::hash)) {
    level.nest_deeper();
    if (accept(TokenType::hash)) {
      result = node(Kind::exploded_congruence, first, nodes(std::move(result), enclosed(&Grammar::strategy)));
    } else {
      const Index opener = take();
      const EnclosureGuard inside(*this, Enclosure::brackets);
      Node annotations = strategy();
      close(opener, TokenType::close_curly, "`}`");
      result = node(Kind::annotated_congruence, first, nodes(std::move(result), std::move(annotations)));
    }
  }
  return result;
}

Node Grammar::assignment(Index first, Node pattern) {
  if (!accept(TokenType::colon_equals)) {
    if (at(TokenType::stray)) throw unexpected("`:=`");
    throw Error(error(Code::syntax, span_from(first), "expected a strategy, found a term")
                    .help("put `?` before it to match it, or `!` to build it"));
  }
  return node(Kind::assignment, first, nodes(std::move(pattern), term()));
}

/// Parses `<s> t`, or an assignment whose pattern starts with `<s>`.
Node Grammar::application(DepthGuard& level) {
  const Index first = here();
  std::vector<Node> parts = nodes(angles());
  if (at(TokenType::colon_equals) || at(TokenType::open_curly) || at(TokenType::hash)) {
    return assignment(first, term_suffixes(first, node(Kind::wrapped, first, std::move(parts)), level));
  }
  parts.push_back(term());
  Node applied = node(Kind::applied, first, std::move(parts));
  return at(TokenType::colon_equals) ? assignment(first, std::move(applied)) : std::move(applied);
}

Node Grammar::simple_strategy() {
  const Index first = here();
  switch (next().type) {
    case TokenType::name: return call();
    case TokenType::string:
      if (is(first + 1, TokenType::open_round)) {
        take();
        return named(Kind::quoted_congruence, first, round_items(&Grammar::strategy));
      }
      [[fallthrough]];
    case TokenType::integer:
    case TokenType::real:
    case TokenType::character: return node(Kind::literal_congruence, first, nodes(literal()));
    case TokenType::open_round: return round_strategy();
    case TokenType::open_square: return node(Kind::list_congruence, first, square_items(&Grammar::strategy));
    case TokenType::open_curly: return curly_strategy();
    case TokenType::open_scope: return dynamic_scope();
    case TokenType::backslash: {
      take();
      const EnclosureGuard inside(*this, Enclosure::brackets);
      std::vector<Node> body = nodes(rule());
      close(first, TokenType::backslash, "`\\`");
      return node(Kind::lambda, first, std::move(body));
    }
    default: throw unexpected("a strategy");
  }
}

/// Whether this `(` starts a rule `(l -> r)`. An arrow that belongs to a nested lambda or local definition does not
/// count.
bool Grammar::at_bracketed_rule() const {
  for (Index index = here() + 1; !token(index).closes() && !is(index, TokenType::end); index = after(index)) {
    if (is(index, TokenType::arrow)) return true;
    if (is(index, TokenType::backslash) || is(index, Keyword::let) || is(index, TokenType::equals) ||
        is(index, TokenType::colon))
      break;
    if (token(index).opens() && token(index).partner == 0) break;
  }
  return false;
}

Node Grammar::round_strategy() {
  const Index first = here();
  if (at_bracketed_rule()) return enclosed(&Grammar::rule);
  std::vector<Node> elements = round_items(&Grammar::strategy);
  return elements.size() == 1 ? std::move(elements[0]) : node(Kind::tuple_congruence, first, std::move(elements));
}

/// Parses `{x, y: s}` or `{s}`.
Node Grammar::curly_strategy() {
  const Index opener = take();
  const EnclosureGuard inside(*this, Enclosure::brackets);
  const bool has_names =
      at(TokenType::colon) ||
      (at(TokenType::name) && (is(here() + 1, TokenType::comma) || is(here() + 1, TokenType::colon)));
  std::vector<Node> parts;
  if (has_names) {
    if (!at(TokenType::colon)) parts = items(&Grammar::plain_name);
    expect(TokenType::colon, "`:` after the variables of the scope");
  }
  parts.push_back(strategy());
  close(opener, TokenType::close_curly, "`}`");
  return node(has_names ? Kind::scope : Kind::fresh, opener, std::move(parts));
}

bool Grammar::is_next_definition(Index index) const {
  if (!token(index).starts_line) return false;
  return is(after_head(index), TokenType::equals) || (enclosure_ == Enclosure::definitions && starts_definition(index));
}

Node Grammar::call() {
  const bool ends_block =
      enclosure_ == Enclosure::block && (at(Keyword::then) || at(Keyword::else_) || at(Keyword::end));
  if (ends_block || is_next_definition(here())) throw unexpected("a strategy");
  const Index name = expect_identifier("a strategy");
  if (at(TokenType::caret)) {
    throw Error(error(Code::unsupported, span(here()), "threading and distributing congruences are not supported"));
  }
  if (!at(TokenType::open_round)) return named(Kind::reference, name);
  return named(Kind::call, name, arguments(&Grammar::strategy, &Grammar::term));
}

Node Grammar::rule() {
  const Index first = here();
  return rule_from(first, recoverable(&Grammar::term));
}

Node Grammar::rule_from(Index first, Node left) {
  expect(TokenType::arrow, "`->`");
  std::vector<Node> parts = nodes(std::move(left), recoverable(&Grammar::term));
  while (at(Keyword::where) ||
         (at(Keyword::with) && !(enclosure_ == Enclosure::definitions && starts_definition(here())))) {
    const Kind kind = at(Keyword::where) ? Kind::where : Kind::with;
    const Index keyword = take();
    parts.push_back(node(kind, keyword, nodes(strategy())));
  }
  return node(Kind::rule, first, std::move(parts));
}

}  // namespace pleach::internal::stratego::syntax

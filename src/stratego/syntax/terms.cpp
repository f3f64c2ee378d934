// The syntax of terms. The prefixes `x@`, `<s>` and `_` apply to the whole term after them, including its `{..}` and
// `#(..)`.
#include "stratego/syntax/grammar.hpp"
#include "stratego/syntax/literals.hpp"
#include "stratego/syntax/quotation.hpp"

namespace pleach::internal::stratego::syntax {

bool Grammar::starts_term(Index index) const {
  switch (token(index).type) {
    case TokenType::name: return !token(index).is_reserved();
    case TokenType::integer:
    case TokenType::real:
    case TokenType::string:
    case TokenType::character:
    case TokenType::code:
    case TokenType::underscore:
    case TokenType::open_round:
    case TokenType::open_square:
    case TokenType::open_quotation:
    case TokenType::less: return true;
    default: return false;
  }
}

/// Whether the optional term after `<s>` or `_` is present.
bool Grammar::term_follows() const {
  if (!at(TokenType::name)) return starts_term(here());
  if (next().is_reserved() || (at(Keyword::with) && starts_strategy(here() + 1))) return false;
  switch (enclosure_) {
    case Enclosure::definitions:
      return !starts_definition(here()) && !starts_directive(here()) && !(next().starts_line && starts_section(here()));
    case Enclosure::dynamic_rules:
      return !starts_dynamic_rule(here()) && !(at(Keyword::depends) && is(here() + 1, Keyword::on));
    case Enclosure::block:
      return !at(Keyword::then) && !at(Keyword::else_) && !at(Keyword::end) && !at(Keyword::case_) &&
             !at(Keyword::otherwise);
    case Enclosure::brackets: break;
  }
  return true;
}

Node Grammar::term() {
  DepthGuard level(*this);
  const Index first = here();
  return term_suffixes(first, simple_term(), level);
}

Node Grammar::term_suffixes(Index first, Node result, DepthGuard& level) {
  while (at(TokenType::open_curly) || at(TokenType::hash)) {
    level.nest_deeper();
    const bool is_exploded = accept(TokenType::hash);
    Node suffix = is_exploded ? enclosed(&Grammar::term) : annotations();
    result = node(is_exploded ? Kind::exploded : Kind::annotated, first, nodes(std::move(result), std::move(suffix)));
  }
  while (accept(TokenType::double_colon)) {
    level.nest_deeper();
    result = node(Kind::ascribed, first, nodes(std::move(result), type()));
  }
  return result;
}

Node Grammar::simple_term() {
  const Index first = here();
  switch (next().type) {
    case TokenType::name:
      if (next().is_reserved() || (next().starts_line && is(after_head(first), TokenType::equals))) break;
      take();
      if (at(TokenType::open_round)) return named(Kind::application, first, round_items(&Grammar::term));
      if (accept(TokenType::at)) return named(Kind::alias, first, nodes(term()));
      return named(Kind::name, first);
    case TokenType::string:
      if (!is(first + 1, TokenType::open_round)) return literal();
      take();
      return named(Kind::application, first, round_items(&Grammar::term));
    case TokenType::integer:
    case TokenType::real:
    case TokenType::character: return literal();
    case TokenType::code: return {Kind::code, span(take())};
    case TokenType::underscore: return wildcard();
    case TokenType::open_round: {
      std::vector<Node> elements = round_items(&Grammar::term);
      return elements.size() == 1 ? std::move(elements[0]) : node(Kind::tuple, first, std::move(elements));
    }
    case TokenType::open_square: return node(Kind::list, first, square_items(&Grammar::term));
    case TokenType::open_quotation: return quotation();
    case TokenType::less: return apply(first, angles());
    default: break;
  }
  throw unexpected("a term");
}

Node Grammar::literal() {
  const TokenType type = next().type;
  const Span place = span(take());
  if (type == TokenType::string) return {Kind::string, place, string_value(place)};
  if (type == TokenType::real) return {Kind::real, place, std::string(place.text())};
  return {Kind::integer, place, {}, type == TokenType::integer ? integer_value(place) : character_value(place)};
}

Node Grammar::wildcard() {
  const Index first = take();
  const bool has_default = (in_overlay_ || (touches_previous(here()) && !at(TokenType::less))) && term_follows();
  return node(Kind::wildcard, first, nodes(has_default ? term() : Node()));
}

/// Parses the annotations `{a, b}` or `{^list}`.
Node Grammar::annotations() {
  const Index opener = take();
  const EnclosureGuard inside(*this, Enclosure::brackets);
  std::vector<Node> elements = at(TokenType::caret) ? std::vector<Node>() : items(&Grammar::term);
  elements.push_back(elements.empty() && accept(TokenType::caret) ? term() : Node());
  close(opener, TokenType::close_curly, "`}`");
  return node(Kind::list, opener, std::move(elements));
}

/// Parses `<s>`, and returns `s`.
Node Grammar::angles() {
  const Index opener = take();
  const EnclosureGuard inside(*this, Enclosure::brackets);
  const std::size_t outer_ambiguities = ambiguous_angles_.size();
  Node inner = strategy();
  if (!at(TokenType::greater) && ambiguous_angles_.size() > outer_ambiguities) {
    // In `<!<f> < a + b> t`, `< a + b>` was read as an application and took this `>`. Parse again with it as a guarded
    // choice.
    second_reading_.insert(ambiguous_angles_.back());
    go_to(opener + 1);
    inner = strategy();
  }
  ambiguous_angles_.resize(outer_ambiguities);
  close(opener, TokenType::greater, "`>`");
  return inner;
}

/// Parses the optional argument after `<function>` in a term, whose `<` is the token `first`. Returns the whole term.
Node Grammar::apply(Index first, Node function) {
  const Index second = here();
  if (!at(TokenType::less)) {
    if (term_follows()) return node(Kind::applied, first, nodes(std::move(function), term()));
  } else if (DepthGuard level(*this); std::optional<Node> inner = angles_unless_guard()) {
    Node argument = term_suffixes(second, apply(second, std::move(*inner)), level);
    return node(Kind::applied, first, nodes(std::move(function), std::move(argument)));
  }
  return node(Kind::wrapped, first, nodes(std::move(function)));
}

/// After `!<f>`, a `<` starts either an argument, `<a + b> t`, or the rest of a guarded choice, `< a + b`. Returns the
/// argument's strategy, or consumes nothing and returns nothing for a guarded choice.
std::optional<Node> Grammar::angles_unless_guard() {
  const Index opener = here();
  if (second_reading_.contains(opener)) return std::nullopt;
  take();
  const std::size_t outer_ambiguities = ambiguous_angles_.size();
  // Leave `enclosure_` as it is: if this is a guarded choice, its strategy may end at a keyword or at the next
  // definition.
  Node inner = strategy();
  const bool could_be_guard = inner.kind == Kind::choice || inner.kind == Kind::guarded;
  if (could_be_guard && !at(TokenType::greater)) {
    ambiguous_angles_.resize(outer_ambiguities);
    second_reading_.insert(opener);
    go_to(opener);
    return std::nullopt;
  }
  close(opener, TokenType::greater, "`>`");
  if (could_be_guard) ambiguous_angles_.push_back(opener);
  return inner;
}

Node Grammar::quotation() {
  const Index opener = take();
  const EnclosureGuard inside(*this, Enclosure::brackets);
  const std::string closer = formatted("`{}`", closing_delimiter(text(opener)[1]));
  std::vector<Node> splices;
  while (at(TokenType::open_splice)) {
    const Index first = take();
    std::vector<Node> spliced = nodes(term());
    close(first, TokenType::close_splice, closer);
    splices.push_back(node(Kind::splice, first, std::move(spliced)));
  }
  close(opener, TokenType::close_quotation, closer);
  return lay_out_quotation(span_from(opener), std::move(splices));
}

}  // namespace pleach::internal::stratego::syntax

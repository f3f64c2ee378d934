// Terms. `x@`, `<s>` and `_` take all of the term after them, with its `{..}` and `#(..)`.
#include "stratego/syntax/grammar.hpp"
#include "stratego/syntax/literals.hpp"
#include "stratego/syntax/quotation.hpp"

namespace pleach::internal::stratego::syntax {

bool Grammar::starts_term(Index index) const {
  switch (token(index).sign) {
    case Sign::name: return !token(index).is_reserved();
    case Sign::integer:
    case Sign::real:
    case Sign::string:
    case Sign::character:
    case Sign::code:
    case Sign::underscore:
    case Sign::open_round:
    case Sign::open_square:
    case Sign::open_quotation:
    case Sign::less: return true;
    default: return false;
  }
}

/// Whether a term starts here, where one may but need not.
bool Grammar::term_follows() const {
  if (!at(Sign::name)) return starts_term(here());
  if (next().is_reserved() || (at(Word::with) && starts_strategy(here() + 1))) return false;
  switch (setting_) {
    case Setting::definitions: return !starts_definition(here()) && !(next().starts_line && starts_section(here()));
    case Setting::dynamic_rules:
      return !starts_dynamic_rule(here()) && !(at(Word::depends) && is(here() + 1, Word::on));
    case Setting::block:
      return !at(Word::then) && !at(Word::else_) && !at(Word::end) && !at(Word::case_) && !at(Word::otherwise);
    case Setting::brackets: break;
  }
  return true;
}

Node Grammar::term() {
  Level level(*this);
  const Index first = here();
  return term_suffixes(first, simple_term(), level);
}

Node Grammar::term_suffixes(Index first, Node result, Level& level) {
  while (at(Sign::open_curly) || at(Sign::hash)) {
    level.sink();
    const bool is_exploded = accept(Sign::hash);
    Node suffix = is_exploded ? enclosed(&Grammar::term) : annotations();
    result = node(is_exploded ? Kind::exploded : Kind::annotated, first, nodes(std::move(result), std::move(suffix)));
  }
  while (accept(Sign::double_colon)) type();
  return result;
}

Node Grammar::simple_term() {
  const Index first = here();
  switch (next().sign) {
    case Sign::name:
      if (next().is_reserved() || (next().starts_line && is(after_head(first), Sign::equals))) break;
      take();
      if (at(Sign::open_round)) return named(Kind::application, first, round_items(&Grammar::term));
      if (accept(Sign::at)) return named(Kind::alias, first, nodes(term()));
      return named(Kind::name, first);
    case Sign::string:
      if (!is(first + 1, Sign::open_round)) return literal();
      take();
      return named(Kind::application, first, round_items(&Grammar::term));
    case Sign::integer:
    case Sign::real:
    case Sign::character: return literal();
    case Sign::code: return {Kind::code, span(take())};
    case Sign::underscore: return wildcard();
    case Sign::open_round: {
      std::vector<Node> elements = round_items(&Grammar::term);
      return elements.size() == 1 ? std::move(elements[0]) : node(Kind::tuple, first, std::move(elements));
    }
    case Sign::open_square: return node(Kind::list, first, square_items(&Grammar::term));
    case Sign::open_quotation: return quotation();
    case Sign::less: return apply(first, angles());
    default: break;
  }
  throw unexpected("a term");
}

Node Grammar::literal() {
  const Sign sign = next().sign;
  const Span place = span(take());
  if (sign == Sign::string) return {Kind::string, place, string_value(place)};
  if (sign == Sign::real) return {Kind::real, place, std::string(place.text())};
  return {Kind::integer, place, {}, sign == Sign::integer ? integer_value(place) : character_value(place)};
}

Node Grammar::wildcard() {
  const Index first = take();
  const bool has_default = (in_overlay_ || (touches_previous(here()) && !at(Sign::less))) && term_follows();
  return node(Kind::wildcard, first, nodes(has_default ? term() : Node()));
}

/// `{a, b}`, or `{^list}`.
Node Grammar::annotations() {
  const Index opener = take();
  const Within within(*this, Setting::brackets);
  std::vector<Node> elements = at(Sign::caret) ? std::vector<Node>() : items(&Grammar::term);
  elements.push_back(elements.empty() && accept(Sign::caret) ? term() : Node());
  close(opener, Sign::close_curly, "`}`");
  return node(Kind::list, opener, std::move(elements));
}

/// The strategy of `<s>`.
Node Grammar::angles() {
  const Index opener = take();
  const Within within(*this, Setting::brackets);
  const std::size_t outer_doubts = doubtful_angles_.size();
  Node inner = strategy();
  if (!at(Sign::greater) && doubtful_angles_.size() > outer_doubts) {
    // In `<!<f> < a + b> t`, the inner `<` took the `>` that belongs to this one.
    second_reading_.insert(doubtful_angles_.back());
    go_to(opener + 1);
    inner = strategy();
  }
  doubtful_angles_.resize(outer_doubts);
  close(opener, Sign::greater, "`>`");
  return inner;
}

/// Goes on from `<s>` in a term, where an argument is optional.
Node Grammar::apply(Index first, Node function) {
  const Index second = here();
  if (!at(Sign::less)) {
    if (term_follows()) return node(Kind::applied, first, nodes(std::move(function), term()));
  } else if (Level level(*this); std::optional<Node> inner = angles_unless_guard()) {
    Node argument = term_suffixes(second, apply(second, std::move(*inner)), level);
    return node(Kind::applied, first, nodes(std::move(function), std::move(argument)));
  }
  return node(Kind::wrapped, first, nodes(std::move(function)));
}

/// After `!<f>`, a `<` starts either an argument, `<a + b> t`, or the rest of a guarded choice, `< a + b`.
std::optional<Node> Grammar::angles_unless_guard() {
  const Index opener = here();
  if (second_reading_.contains(opener)) return std::nullopt;
  take();
  const std::size_t outer_doubts = doubtful_angles_.size();
  // Under the guard's reading the strategy may end at a keyword or a definition, so the setting stays.
  Node inner = strategy();
  const bool could_be_guard = inner.kind == Kind::choice || inner.kind == Kind::guarded;
  if (could_be_guard && !at(Sign::greater)) {
    doubtful_angles_.resize(outer_doubts);
    second_reading_.insert(opener);
    go_to(opener);
    return std::nullopt;
  }
  close(opener, Sign::greater, "`>`");
  if (could_be_guard) doubtful_angles_.push_back(opener);
  return inner;
}

Node Grammar::quotation() {
  const Index opener = take();
  const Within within(*this, Setting::brackets);
  const std::string closer = formatted("`{}`", closing_delimiter(text(opener)[1]));
  std::vector<Node> splices;
  while (at(Sign::open_splice)) {
    const Index first = take();
    std::vector<Node> spliced = nodes(term());
    close(first, Sign::close_splice, closer);
    splices.push_back(node(Kind::splice, first, std::move(spliced)));
  }
  close(opener, Sign::close_quotation, closer);
  return lay_out_quotation(span_from(opener), std::move(splices));
}

}  // namespace pleach::internal::stratego::syntax

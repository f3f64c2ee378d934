// The operators of strategies, from the loosest:
//
//   a <+ b    a + b    a +> b    a < b + c      all to the right
//   a; b
//   a /R\S/ b,  then a \R/ b,  then a /R\ b     each to the right
//   s => p                                      to the left
//   /R\* s    <s> t    p := t    ?p    !t
//   s{s}      s#(s)
#include "stratego/syntax/grammar.hpp"

namespace pleach::internal::stratego::syntax {

/// `ends_at_plus` in the middle of `a < b + c`.
Node Grammar::choice(bool ends_at_plus) {
  const auto at_alternative = [&] { return at(Sign::left_choice) || (at(Sign::plus) && !ends_at_plus); };
  const Index first = here();
  std::vector<Node> alternatives;
  for (;; take()) {
    const Index start = here();
    Node left = sequence();
    if (at_alternative()) {
      alternatives.push_back(std::move(left));
      continue;
    }
    if (at(Sign::less)) {
      const Level level(*this);
      const Index guard = take();
      Node middle = choice(true);
      close(guard, Sign::plus, "`+`");
      left = node(Kind::guarded, start, nodes(std::move(left), std::move(middle), choice(ends_at_plus)));
    } else if (accept(Sign::right_choice)) {
      const Level level(*this);
      left = node(Kind::choice, start, nodes(choice(ends_at_plus), std::move(left)));
    } else if (at(Sign::try_some)) {
      throw Error(error(Code::unsupported, span(here()), "the operator `<*` is not supported"));
    }
    if (alternatives.empty()) return left;
    alternatives.push_back(std::move(left));
    return node(Kind::choice, first, std::move(alternatives));
  }
}

Node Grammar::sequence() {
  const Index first = here();
  Node step = forks(Fork::both);
  if (!at(Sign::semicolon)) return step;
  std::vector<Node> steps = nodes(std::move(step));
  while (accept(Sign::semicolon)) steps.push_back(forks(Fork::both));
  return node(Kind::sequence, first, std::move(steps));
}

Node Grammar::matched() {
  Level level(*this);
  const Index first = here();
  Node result = operand(level);
  while (accept(Sign::double_arrow)) {
    level.sink();
    result = node(Kind::then_match, first, nodes(std::move(result), term()));
  }
  return result;
}

/// Whether the left side of `p := t` starts here. Most patterns look like congruences until the `:=`.
bool Grammar::at_pattern() const {
  if (at(Sign::underscore) || at(Sign::open_quotation)) return true;
  if (!starts_term(here())) return false;
  Index index = at(Sign::name) || at(Sign::string) ? after_head(here()) : after(here());
  while (is(index, Sign::open_curly) || is(index, Sign::hash)) index = after(is(index, Sign::hash) ? index + 1 : index);
  return is(index, Sign::colon_equals) || is(index, Sign::at) ||
         (is(index, Sign::double_colon) && !(next().starts_line && setting_ == Setting::definitions));
}

Node Grammar::operand(Level& level) {
  const Index first = here();
  if (accept(Sign::question)) return node(Kind::match, first, nodes(term()));
  if (accept(Sign::bang)) return node(Kind::build, first, nodes(term()));
  if (at(Sign::less)) return application(level);
  if (at(Sign::slash) || (at(Sign::backslash) && names_to_unite_at(first + 1))) return fixed_point();

  std::optional<Node> keyword = next().word == Word::none ? std::nullopt : keyword_strategy();
  if (!keyword && at_pattern()) return assignment(first, term());
  Node result = keyword ? std::move(*keyword) : simple_strategy();
  while (at(Sign::open_curly) || at(Sign::hash)) {
    level.sink();
    if (accept(Sign::hash)) {
      result = node(Kind::exploded_congruence, first, nodes(std::move(result), enclosed(&Grammar::strategy)));
    } else {
      const Index opener = take();
      const Within within(*this, Setting::brackets);
      Node annotations = strategy();
      close(opener, Sign::close_curly, "`}`");
      result = node(Kind::annotated_congruence, first, nodes(std::move(result), std::move(annotations)));
    }
  }
  return result;
}

Node Grammar::assignment(Index first, Node pattern) {
  if (!accept(Sign::colon_equals)) {
    if (at(Sign::stray)) throw unexpected("`:=`");
    throw Error(error(Code::syntax, span_from(first), "expected a strategy, found a term")
                    .help("put `?` before it to match it, or `!` to build it"));
  }
  return node(Kind::assignment, first, nodes(std::move(pattern), term()));
}

/// `<s> t`, unless that turns out to be the start of a pattern.
Node Grammar::application(Level& level) {
  const Index first = here();
  std::vector<Node> parts = nodes(angles());
  if (at(Sign::colon_equals) || at(Sign::open_curly) || at(Sign::hash)) {
    return assignment(first, term_suffixes(first, node(Kind::wrapped, first, std::move(parts)), level));
  }
  parts.push_back(term());
  Node applied = node(Kind::applied, first, std::move(parts));
  return at(Sign::colon_equals) ? assignment(first, std::move(applied)) : std::move(applied);
}

Node Grammar::simple_strategy() {
  const Index first = here();
  switch (next().sign) {
    case Sign::name: return call();
    case Sign::string:
      if (is(first + 1, Sign::open_round)) {
        take();
        return named(Kind::quoted_congruence, first, round_items(&Grammar::strategy));
      }
      [[fallthrough]];
    case Sign::integer:
    case Sign::real:
    case Sign::character: return node(Kind::literal_congruence, first, nodes(literal()));
    case Sign::open_round: return round_strategy();
    case Sign::open_square: return node(Kind::list_congruence, first, square_items(&Grammar::strategy));
    case Sign::open_curly: return curly_strategy();
    case Sign::open_scope: return dynamic_scope();
    case Sign::backslash: {
      take();
      const Within within(*this, Setting::brackets);
      std::vector<Node> body = nodes(rule());
      close(first, Sign::backslash, "`\\`");
      return node(Kind::lambda, first, std::move(body));
    }
    default: throw unexpected("a strategy");
  }
}

/// Whether this `(` holds an arrow of its own, rather than one of a lambda or of a local definition.
bool Grammar::at_bracketed_rule() const {
  for (Index index = here() + 1; !token(index).closes() && !is(index, Sign::end); index = after(index)) {
    if (is(index, Sign::arrow)) return true;
    if (is(index, Sign::backslash) || is(index, Word::let) || is(index, Sign::equals) || is(index, Sign::colon)) break;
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

/// `{x, y: s}` or `{s}`.
Node Grammar::curly_strategy() {
  const Index opener = take();
  const Within within(*this, Setting::brackets);
  const bool has_names =
      at(Sign::colon) || (at(Sign::name) && (is(here() + 1, Sign::comma) || is(here() + 1, Sign::colon)));
  std::vector<Node> parts;
  if (has_names) {
    if (!at(Sign::colon)) parts = items(&Grammar::plain_name);
    expect(Sign::colon, "`:` after the variables of the scope");
  }
  parts.push_back(strategy());
  close(opener, Sign::close_curly, "`}`");
  return node(has_names ? Kind::scope : Kind::fresh, opener, std::move(parts));
}

bool Grammar::is_next_definition(Index index) const {
  if (!token(index).starts_line) return false;
  return is(after_head(index), Sign::equals) || (setting_ == Setting::definitions && starts_definition(index));
}

Node Grammar::call() {
  const bool ends_block = setting_ == Setting::block && (at(Word::then) || at(Word::else_) || at(Word::end));
  if (ends_block || is_next_definition(here())) throw unexpected("a strategy");
  const Index name = expect_identifier("a strategy");
  if (at(Sign::caret)) {
    throw Error(error(Code::unsupported, span(here()), "threading and distributing congruences are not supported"));
  }
  if (!at(Sign::open_round)) return named(Kind::reference, name);
  return named(Kind::call, name, arguments(&Grammar::strategy, &Grammar::term));
}

Node Grammar::rule() {
  const Index first = here();
  return rule_from(first, term());
}

Node Grammar::rule_from(Index first, Node left) {
  expect(Sign::arrow, "`->`");
  std::vector<Node> parts = nodes(std::move(left), term());
  while (at(Word::where) || (at(Word::with) && !(setting_ == Setting::definitions && starts_definition(here())))) {
    const Kind kind = at(Word::where) ? Kind::where : Kind::with;
    const Index keyword = take();
    parts.push_back(node(kind, keyword, nodes(strategy())));
  }
  return node(Kind::rule, first, std::move(parts));
}

}  // namespace pleach::internal::stratego::syntax

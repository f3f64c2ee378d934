// The strategies that start with a keyword.
#include "stratego/syntax/grammar.hpp"
#include "stratego/syntax/literals.hpp"

namespace pleach::internal::stratego::syntax {

bool Grammar::starts_strategy(Index index) const {
  switch (token(index).sign) {
    case Sign::name: return !is(index, Word::in) && !starts_section(index) && !is_next_definition(index);
    case Sign::question:
    case Sign::bang:
    case Sign::open_curly:
    case Sign::open_scope:
    case Sign::slash:
    case Sign::backslash: return true;
    default: return starts_term(index);
  }
}

/// Takes nothing, and gives nothing, if the word is an ordinary name here.
std::optional<Node> Grammar::keyword_strategy() {
  const Index first = here();
  const bool has_arguments = is(first + 1, Sign::open_round);
  const auto unary = [&](Kind kind) {
    take();
    return node(kind, first, nodes(enclosed(&Grammar::strategy)));
  };
  if (is(first + 1, Sign::colon_equals)) return std::nullopt;
  switch (next().word) {
    case Word::id: return node(Kind::id, take());
    case Word::fail: return node(Kind::fail, take());
    case Word::all: return unary(Kind::all);
    case Word::one: return unary(Kind::one);
    case Word::some: return unary(Kind::some);
    case Word::not_: return unary(Kind::negation);
    case Word::test:
    case Word::where: return unary(Kind::where);
    case Word::with:
      // The library has a strategy `with(s|message)`.
      if (!has_arguments || count_within(first + 1, Sign::bar) + count_within(first + 1, Sign::comma) > 0) break;
      return unary(Kind::with);
    case Word::rec:
      if (!token(first + 1).is_identifier() || !is(first + 2, Sign::open_round) || is_next_definition(first + 1)) break;
      go_to(first + 2);
      return named(Kind::recursion, first + 1, nodes(enclosed(&Grammar::strategy)));
    case Word::if_: return conditional();
    case Word::switch_:
      if (!starts_strategy(first + 1)) break;
      if (has_arguments && count_within(first + 1, Sign::comma) > 0 && !is(after(first + 1), Word::case_)) break;
      return cases();
    case Word::let: return let();
    case Word::rules:
      if (!has_arguments) break;
      return dynamic_rules();
    case Word::prim: return primitive();
    case Word::call:
      if (!has_arguments || count_within(first + 1, Sign::bar) != 2) break;
      return dynamic_call();
    case Word::proceed:
      take();
      return node(Kind::proceed, first,
                  has_arguments ? arguments(&Grammar::strategy, &Grammar::term) : nodes(Node(), Node()));
    case Word::import_term: {
      take();
      const Index opener = expect(Sign::open_round, "`(`");
      const Span path = take_path("the name of a file");
      close(opener, Sign::close_round, "`)`");
      return Node{Kind::import_term, path, std::string(path.text())};
    }
    case Word::is: {
      if (!has_arguments || !is_stratego2()) break;
      take();
      std::vector<Node> tested = nodes(enclosed(&Grammar::type));
      const Span written{source(), token(first + 2).offset, token(here() - 2).end() - token(first + 2).offset};
      return Node{Kind::type_test, written, std::string(written.text()), 0, std::move(tested)};
    }
    case Word::cast:
      if (!has_arguments || !is_stratego2()) break;
      take();
      enclosed(&Grammar::type);
      return node(Kind::id, first);
    default: break;
  }
  return std::nullopt;
}

std::optional<Node> Grammar::conditional() {
  const Index keyword = here();
  if (!starts_strategy(keyword + 1) || second_reading_.contains(keyword)) return std::nullopt;
  // The library has a strategy `if(c, a, b)`, and a condition may start with a tuple.
  const bool may_be_call = is(keyword + 1, Sign::open_round) && count_within(keyword + 1, Sign::comma) > 0;
  take();
  const Within within(*this, Setting::block);
  Node condition = strategy();
  if (may_be_call && !at(Word::then)) {
    second_reading_.insert(keyword);
    go_to(keyword);
    return std::nullopt;
  }
  close(keyword, Word::then, "`then`");
  Node consequence = strategy();
  Node alternative = accept(Word::else_) ? strategy() : Node();
  close(keyword, Word::end, "`end`");
  return node(Kind::conditional, keyword, nodes(std::move(condition), std::move(consequence), std::move(alternative)));
}

Node Grammar::cases() {
  const Index keyword = take();
  const Within within(*this, Setting::block);
  std::vector<Node> parts = nodes(strategy(), Node());
  while (accept(Word::case_)) {
    parts.push_back(strategy());
    expect(Sign::colon, "`:` after the condition of the case");
    parts.push_back(strategy());
  }
  if (accept(Word::otherwise)) {
    expect(Sign::colon, "`:`");
    parts[1] = strategy();
  }
  close(keyword, Word::end, "`end`");
  return node(Kind::cases, keyword, std::move(parts));
}

Node Grammar::let() {
  const Index keyword = take();
  std::vector<Node> parts;
  for (const Within within(*this, Setting::definitions); next().is_identifier();) {
    if (std::optional<Node> local = definition()) parts.push_back(std::move(*local));
  }
  close(keyword, Word::in, "`in`");
  const Within within(*this, Setting::block);
  parts.push_back(strategy());
  close(keyword, Word::end, "`end`");
  return node(Kind::let, keyword, std::move(parts));
}

/// `prim("f")`, `prim("f", terms)` or `prim("f", strategies | terms)`.
Node Grammar::primitive() {
  take();
  const Index opener = expect(Sign::open_round, "`(`");
  const Span name = span(expect(Sign::string, "the name of a primitive, in double quotes"));
  Node strategies = node(Kind::group, here());
  Node terms = node(Kind::group, here());
  if (accept(Sign::comma)) {
    if (count_within(opener, Sign::bar) > 0) {
      strategies = group(&Grammar::strategy);
      expect(Sign::bar, "`|`");
    }
    terms = group(&Grammar::term);
  }
  close(opener, Sign::close_round, "`)`");
  return {Kind::primitive, name, string_value(name), 0, nodes(std::move(strategies), std::move(terms))};
}

Node Grammar::dynamic_call() {
  const Index keyword = take();
  const Index opener = take();
  const Within within(*this, Setting::brackets);
  std::vector<Node> parts = nodes(term());
  for (const Production item : {&Grammar::strategy, &Grammar::term}) {
    expect(Sign::bar, "`|`");
    parts.push_back(group(item));
  }
  close(opener, Sign::close_round, "`)`");
  return node(Kind::dynamic_call, keyword, std::move(parts));
}

}  // namespace pleach::internal::stratego::syntax

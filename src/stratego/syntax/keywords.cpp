// The strategies that start with a keyword.
#include "stratego/syntax/grammar.hpp"
#include "stratego/syntax/literals.hpp"

namespace pleach::internal::stratego::syntax {

bool Grammar::starts_strategy(Index index) const {
  switch (token(index).type) {
    case TokenType::name: return !is(index, Keyword::in) && !starts_section(index) && !is_next_definition(index);
    case TokenType::question:
    case TokenType::bang:
    case TokenType::open_curly:
    case TokenType::open_scope:
    case TokenType::slash:
    case TokenType::backslash: return true;
    default: return starts_term(index);
  }
}

/// Parses a strategy that starts with a keyword. If the word is an ordinary name here, consumes nothing and returns
/// nothing.
std::optional<Node> Grammar::keyword_strategy() {
  const Index first = here();
  const bool has_arguments = is(first + 1, TokenType::open_round);
  const auto unary = [&](Kind kind) {
    take();
    return node(kind, first, nodes(enclosed(&Grammar::strategy)));
  };
  if (is(first + 1, TokenType::colon_equals)) return std::nullopt;
  switch (next().keyword) {
    case Keyword::id: return node(Kind::id, take());
    case Keyword::fail: return node(Kind::fail, take());
    case Keyword::all: return unary(Kind::all);
    case Keyword::one: return unary(Kind::one);
    case Keyword::some: return unary(Kind::some);
    case Keyword::not_: return unary(Kind::negation);
    case Keyword::test:
    case Keyword::where: return unary(Kind::where);
    case Keyword::with:
      // With several arguments or none, `with` is an ordinary name: the library has a strategy `with(s|message)`.
      if (!has_arguments || count_within(first + 1, TokenType::bar) + count_within(first + 1, TokenType::comma) > 0)
        break;
      return unary(Kind::with);
    case Keyword::rec:
      if (!token(first + 1).is_identifier() || !is(first + 2, TokenType::open_round) || is_next_definition(first + 1))
        break;
      go_to(first + 2);
      return named(Kind::recursion, first + 1, nodes(enclosed(&Grammar::strategy)));
    case Keyword::if_: return conditional();
    case Keyword::switch_:
      if (!starts_strategy(first + 1)) break;
      if (has_arguments && count_within(first + 1, TokenType::comma) > 0 && !is(after(first + 1), Keyword::case_))
        break;
      return cases();
    case Keyword::let: return let();
    case Keyword::rules:
      if (!has_arguments) break;
      return dynamic_rules();
    case Keyword::prim: return primitive();
    case Keyword::call:
      if (!has_arguments || count_within(first + 1, TokenType::bar) != 2) break;
      return dynamic_call();
    case Keyword::proceed:
      take();
      return node(Kind::proceed, first,
                  has_arguments ? arguments(&Grammar::strategy, &Grammar::term) : nodes(Node(), Node()));
    case Keyword::import_term: {
      take();
      const Index opener = expect(TokenType::open_round, "`(`");
      const Span path = take_path("the name of a file");
      close(opener, TokenType::close_round, "`)`");
      return Node{Kind::import_term, path, std::string(path.text())};
    }
    case Keyword::is:
    case Keyword::cast: {
      if (!has_arguments || !is_stratego2()) break;
      const Kind kind = is(take(), Keyword::is) ? Kind::type_test : Kind::cast;
      return node(kind, first, nodes(enclosed(&Grammar::type)));
    }
    default: break;
  }
  return std::nullopt;
}

std::optional<Node> Grammar::conditional() {
  const Index keyword = here();
  if (!starts_strategy(keyword + 1) || second_reading_.contains(keyword)) return std::nullopt;
  // `if (a, b) ...` is either a call of the library's `if(c, a, b)`, or a condition that starts with a tuple.
  const bool may_be_call = is(keyword + 1, TokenType::open_round) && count_within(keyword + 1, TokenType::comma) > 0;
  take();
  const EnclosureGuard inside(*this, Enclosure::block);
  Node condition = strategy();
  if (may_be_call && !at(Keyword::then)) {
    second_reading_.insert(keyword);
    go_to(keyword);
    return std::nullopt;
  }
  close(keyword, Keyword::then, "`then`");
  Node consequence = strategy();
  Node alternative = accept(Keyword::else_) ? strategy() : Node();
  close(keyword, Keyword::end, "`end`");
  return node(Kind::conditional, keyword, nodes(std::move(condition), std::move(consequence), std::move(alternative)));
}

Node Grammar::cases() {
  const Index keyword = take();
  const EnclosureGuard inside(*this, Enclosure::block);
  std::vector<Node> parts = nodes(strategy(), Node());
  while (accept(Keyword::case_)) {
    parts.push_back(strategy());
    expect(TokenType::colon, "`:` after the condition of the case");
    parts.push_back(strategy());
  }
  if (accept(Keyword::otherwise)) {
    expect(TokenType::colon, "`:`");
    parts[1] = strategy();
  }
  close(keyword, Keyword::end, "`end`");
  return node(Kind::cases, keyword, std::move(parts));
}

Node Grammar::let() {
  const Index keyword = take();
  std::vector<Node> parts;
  std::vector<Node> declarations;
  for (const EnclosureGuard inside(*this, Enclosure::definitions); next().is_identifier();) {
    Entry local = definition();
    if (local.definition.is_present()) parts.push_back(std::move(local.definition));
    if (local.declaration.is_present()) declarations.push_back(std::move(local.declaration));
  }
  for (Node& each : declarations) {
    // A declaration with no definition of its name is kept with some other one, for the type checker to report.
    const auto defined = std::ranges::find(parts, each.text, &Node::text);
    if (!parts.empty()) (defined != parts.end() ? *defined : parts[0]).children.push_back(std::move(each));
  }
  close(keyword, Keyword::in, "`in`");
  const EnclosureGuard inside(*this, Enclosure::block);
  parts.push_back(strategy());
  close(keyword, Keyword::end, "`end`");
  return node(Kind::let, keyword, std::move(parts));
}

/// Parses `prim("f")`, `prim("f", terms)` or `prim("f", strategies | terms)`.
Node Grammar::primitive() {
  take();
  const Index opener = expect(TokenType::open_round, "`(`");
  const Span name = span(expect(TokenType::string, "the name of a primitive, in double quotes"));
  Node strategies = node(Kind::group, here());
  Node terms = node(Kind::group, here());
  if (accept(TokenType::comma)) {
    if (count_within(opener, TokenType::bar) > 0) {
      strategies = group(&Grammar::strategy);
      expect(TokenType::bar, "`|`");
    }
    terms = group(&Grammar::term);
  }
  close(opener, TokenType::close_round, "`)`");
  return {Kind::primitive, name, string_value(name), 0, nodes(std::move(strategies), std::move(terms))};
}

Node Grammar::dynamic_call() {
  const Index keyword = take();
  const Index opener = take();
  const EnclosureGuard inside(*this, Enclosure::brackets);
  std::vector<Node> parts = nodes(term());
  for (const Production item : {&Grammar::strategy, &Grammar::term}) {
    expect(TokenType::bar, "`|`");
    parts.push_back(group(item));
  }
  close(opener, TokenType::close_round, "`)`");
  return node(Kind::dynamic_call, keyword, std::move(parts));
}

}  // namespace pleach::internal::stratego::syntax

// Parses definitions, overlays, constructors and sorts, in a module's sections and in `let`.
#include "stratego/syntax/grammar.hpp"

namespace pleach::internal::stratego::syntax {

Grammar::Entry Grammar::top_definition() {
  in_overlay_ = false;
  Entry parsed = definition();
  check_depth(parsed.definition);
  check_depth(parsed.declaration);
  return parsed;
}

Grammar::Entry Grammar::definition() {
  std::int64_t bits = modifiers();
  const Index name = expect_identifier("a definition");
  if (is(after_head(name), TokenType::double_colon)) return declared(name, bits);

  const bool is_declared_only = (bits & is_external) != 0;
  // A name without `=` or `:` is probably a further step of the previous definition that lacks its `;`. If an unclosed
  // `(` follows, parse on and report that instead.
  const bool has_body = is(after_head(name), TokenType::equals) || is(after_head(name), TokenType::colon);
  if (!has_body && !is_declared_only && (!at(TokenType::open_round) || next().partner != 0)) {
    if (is(after_head(name), TokenType::stray)) {
      go_to(after_head(name));
      throw unexpected("`=` or `:`");
    }
    throw Error(
        error(Code::syntax, span(name), "expected `=` or `:` to define `{}`", text(name)).help(missing_semicolon));
  }

  Node result = named(Kind::definition, name, parameters());
  Node body;
  if (accept(TokenType::equals)) {
    body = strategy();
  } else if (!is_declared_only) {
    expect(TokenType::colon, "`=` or `:`");
    body = rule();
    bits |= is_rule;
  }
  result.number = bits;
  result.children.push_back(is_declared_only ? Node() : std::move(body));
  return {std::move(result), {}};
}

std::int64_t Grammar::modifiers() {
  std::int64_t bits = 0;
  while (is_modifier(here())) {
    switch (token(take()).keyword) {
      case Keyword::extend: bits |= is_extension; break;
      case Keyword::external: bits |= is_external; break;
      case Keyword::internal: bits |= is_internal; break;
      case Keyword::override: bits |= is_override; break;
      case Keyword::overridable: bits |= is_overridable; break;
      default: break;
    }
  }
  return bits;
}

/// Parses the declaration of a type for `name`, whose modifiers are `bits`. If it is external, this is its definition
/// too, since its parameters are declared nowhere else.
Grammar::Entry Grammar::declared(Index name, std::int64_t bits) {
  Node types = declaration(name);
  if ((bits & is_external) == 0) return {{}, std::move(types)};
  if (accept(TokenType::equals)) strategy();

  const auto parameters_for = [&](const Node& declared, Kind kind, char letter) {
    Node all{Kind::group, span(name)};
    for (const Node& each : declared.children) {
      all.children.push_back({kind, each.span, formatted("{}{}", letter, all.children.size() + 1)});
    }
    return all;
  };
  Node result =
      named(Kind::definition, name,
            nodes(parameters_for(types[0], Kind::parameter, 's'), parameters_for(types[1], Kind::name, 't'), Node()));
  result.number = bits;
  return {std::move(result), std::move(types)};
}

/// Returns two groups, the strategy parameters and the term parameters. Either may be empty.
std::vector<Node> Grammar::parameters() {
  std::vector<Node> groups = at(TokenType::open_round)
                                 ? arguments(&Grammar::strategy_parameter, &Grammar::term_parameter)
                                 : nodes(Node(), Node());
  for (Node& each : groups) {
    if (!each.is_present()) each = node(Kind::group, here());
  }
  return groups;
}

Node Grammar::strategy_parameter() {
  const Index name = expect_identifier("the name of a parameter");
  if (accept(TokenType::colon)) term_type();
  return named(Kind::parameter, name);
}

Node Grammar::term_parameter() {
  Node pattern = term();
  if (pattern.kind == Kind::name && accept(TokenType::colon)) term_type();
  return pattern;
}

Node Grammar::plain_name() { return named(Kind::name, expect_identifier("the name of a variable")); }

std::variant<Overlay, Node> Grammar::overlay() {
  in_overlay_ = true;
  const Index name = expect_identifier("an overlay");
  if (is(after_head(name), TokenType::double_colon)) return declaration(name);
  Overlay result{std::string(text(name)), span(name)};
  if (at(TokenType::open_round)) result.parameters = round_items(&Grammar::plain_name);
  expect(TokenType::equals, "`=`");
  result.term = term();
  check_depth(result.term);
  return result;
}

Constructor Grammar::constructor() {
  const bool is_hidden = (modifiers() & is_internal) != 0;
  if (at(Keyword::external) && is(here() + 1, TokenType::string)) take();
  const Index name = here();
  // `external : A -> B` is a nameless constructor (an injection), and not one named `external`.
  const bool has_name = !at(TokenType::colon) && !accept(Keyword::external);
  if (has_name && !accept(TokenType::string)) expect_identifier("a constructor");
  expect(TokenType::colon, "`:` and the type of the constructor");

  Constructor result{std::string(text(name)), span(name), {}, {}, is_hidden};
  const Index first = here();
  result.argument_types = factors();
  if (accept(TokenType::arrow)) {
    result.result_type = type();
  } else if (result.argument_types.size() == 1) {
    result.result_type = std::move(result.argument_types[0]);
    result.argument_types.clear();
  } else {
    throw Error(error(Code::syntax, span_from(first), "expected `->` and a sort after these arguments"));
  }
  for (const Node& argument : result.argument_types) check_depth(argument);
  check_depth(result.result_type);
  if (!has_name) result.name.clear();
  return result;
}

Node Grammar::sort() {
  modifiers();
  if (at(TokenType::open_round) || at(TokenType::open_square)) return simple_type();
  const Index name = expect_identifier("a sort");
  return named(Kind::sort, name, at(TokenType::open_round) ? round_items(&Grammar::sort_parameter) : nodes());
}

}  // namespace pleach::internal::stratego::syntax

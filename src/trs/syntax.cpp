#include "trs/syntax.hpp"

#include <boost/container/small_vector.hpp>

namespace pleach::internal::trs {
namespace {

using Kind = Token::Kind;

/// A node whose arguments are being read.
struct Open {
  std::uint32_t node;
  std::uint32_t bracket;
};

using OpenNodes = boost::container::small_vector<Open, 16>;

void take_node(Tokens& tokens, SyntaxTerm& term) {
  SyntaxNode& node = term.emplace_back();
  node.kind = tokens.peek().kind;
  node.offset = tokens.peek().offset;
  node.length = tokens.take().length;
}

Error never_closed(const Tokens& tokens, Open open) {
  return Error(error(Code::unbalanced_bracket, {tokens.source(), open.bracket, 1}, "this `(` is never closed"));
}

bool at_term(const Tokens& tokens) { return tokens.at(Kind::name) || tokens.at(Kind::datum) || tokens.at(Kind::kept); }

/// Consumes the `)` tokens after an argument, and the separator after those. Returns true if another argument follows.
bool close_arguments(Tokens& tokens, SyntaxTerm& term, OpenNodes& open) {
  for (; !open.empty(); open.pop_back()) {
    ++term[open.back().node].arity;
    if (tokens.accept(Kind::comma) || (tokens.language() == Language::rec && tokens.accept(Kind::semicolon)))
      return true;
    if (tokens.accept(Kind::close)) continue;
    const bool continues =
        (at_term(tokens) && !tokens.at("if") && !tokens.at("and-if") && !tokens.peek().starts_line) ||
        tokens.at(Kind::invalid) || tokens.at(Kind::open);
    throw continues ? tokens.unexpected("`,` or `)`") : never_closed(tokens, open.back());
  }
  return false;
}

}  // namespace

std::string_view name_of(const SyntaxNode& node, const SourceFile& file) {
  const std::string_view text = std::string_view(file.text).substr(node.offset, node.length);
  return text.starts_with('|') ? text.substr(1, text.size() - 2) : text;
}

SyntaxTerm take_subterm(SyntaxView& rest) {
  std::size_t size = 0;
  for (std::size_t missing = 1; missing > 0; --missing) missing += rest[size++].arity;
  const SyntaxView term = rest.first(size);
  rest = rest.subspan(size);
  return {term.begin(), term.end()};
}

SyntaxTerm parse_term(Tokens& tokens) {
  SyntaxTerm term;
  term.reserve(8);
  OpenNodes open;
  for (;;) {
    if (!open.empty() && tokens.at(Kind::end)) throw never_closed(tokens, open.back());
    if (!open.empty() && tokens.at(Kind::close)) {
      throw Error(error(Code::syntax, tokens.span(tokens.peek()), "expected a term, found `)`"));
    }
    if (!at_term(tokens)) throw tokens.unexpected("a term");
    take_node(tokens, term);
    // In ARI input, `a (f b)` is two terms, whereas `f(b)` is one.
    const bool is_apart =
        tokens.language() == Language::ari && tokens.peek().offset > term.back().offset + term.back().length;
    if (term.back().kind == Kind::name && tokens.at(Kind::open) && !is_apart) {
      const Open bracket{static_cast<std::uint32_t>(term.size() - 1), tokens.take().offset};
      if (!tokens.accept(Kind::close)) {
        open.push_back(bracket);
        continue;
      }
    }
    if (!close_arguments(tokens, term, open)) return term;
  }
}

SyntaxTerm parse_s_expression(Tokens& tokens) {
  SyntaxTerm term;
  OpenNodes open;
  do {
    if (!open.empty() && tokens.accept(Kind::close)) {
      open.pop_back();
      continue;
    }
    if (!open.empty()) ++term[open.back().node].arity;
    if (tokens.at(Kind::open)) open.push_back({static_cast<std::uint32_t>(term.size()), tokens.take().offset});
    if (!open.empty() && tokens.at(Kind::end)) throw never_closed(tokens, open.back());
    if (!open.empty() && tokens.at(Kind::close)) {
      throw Error(error(Code::syntax, tokens.span(tokens.peek()), "expected a name, found `)`"));
    }
    if (!tokens.at(Kind::name)) throw tokens.unexpected("a name");
    take_node(tokens, term);
  } while (!open.empty());
  return term;
}

SyntaxCondition parse_condition(Tokens& tokens) {
  SyntaxTerm left = parse_term(tokens);
  const bool is_unequal = tokens.accept(Kind::unequal);
  if (!is_unequal) tokens.expect(Kind::equals, "`=` or `<>`");
  return {is_unequal ? ir::Condition::Kind::unequal : ir::Condition::Kind::equal, std::move(left), parse_term(tokens)};
}

}  // namespace pleach::internal::trs

// The syntax trees of terms and rules, before names are resolved, and the parsers that all three languages share.
#pragma once

#include <span>
#include <vector>

#include "ir/rules.hpp"
#include "trs/tokens.hpp"

namespace pleach::internal::trs {

struct SyntaxNode {
  Token::Kind kind;  // Always `name`, `datum` or `kept`.
  std::uint32_t offset;
  std::uint32_t length;
  std::uint32_t arity = 0;
};

/// A term's nodes in prefix order, like a FlatTerm.
using SyntaxTerm = std::vector<SyntaxNode>;
using SyntaxView = std::span<const SyntaxNode>;

struct SyntaxCondition {
  ir::Condition::Kind kind;
  SyntaxTerm left;
  SyntaxTerm right;
};

struct SyntaxRule {
  SyntaxTerm left;
  SyntaxTerm right;
  std::vector<SyntaxCondition> conditions;
  Span span;
};

[[nodiscard]] inline Span span_of(const SyntaxNode& node, const Source& source) {
  return {source, node.offset, node.length};
}

/// Returns the node's name, without the bars of an ARI |quoted name|.
[[nodiscard]] std::string_view name_of(const SyntaxNode& node, const SourceFile& file);

/// Removes the term that `rest` starts with, and returns it.
[[nodiscard]] SyntaxTerm take_subterm(SyntaxView& rest);

// The parsers below throw Error on a syntax error.

/// Parses a term such as `f(a, g(b))`.
[[nodiscard]] SyntaxTerm parse_term(Tokens& tokens);

/// Parses a term such as `(f a (g b))`.
[[nodiscard]] SyntaxTerm parse_s_expression(Tokens& tokens);

/// Parses `a = b` or `a <> b`.
[[nodiscard]] SyntaxCondition parse_condition(Tokens& tokens);

}  // namespace pleach::internal::trs

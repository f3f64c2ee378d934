#include "sdf/parse/ambiguity_error.hpp"

#include "formats/aterm.hpp"
#include "sdf/parse/terms.hpp"

namespace pleach::internal::sdf {
namespace {

/// The production of `node` or, if pleach made that, the nearest one towards its end that the author wrote.
ProductionId written_production(const Forest& forest, const Grammar& grammar, NodeId node) {
  for (NodeId inner = node; forest.kind(inner) == Forest::Kind::production;
       inner = forest.child(inner, forest.child_count(inner) - 1)) {
    if (grammar[forest.production(inner)].span.file) return forest.production(inner);
    if (forest.child_count(inner) == 0) break;
  }
  return forest.production(node);
}

std::string remedy_for(const Grammar& grammar, const Production& top, ProductionId one, ProductionId other) {
  const auto is_operator = [&](ProductionId id) {
    const Production& each = grammar[id];
    return each.children.size() > 1 &&
           (each.left_recursive != Production::no_child || each.right_recursive != Production::no_child);
  };
  if (top.role == Production::Role::start) return "--start names the sort that is meant";
  if (top.role != Production::Role::plain || !is_operator(one) || !is_operator(other))
    return "a follow restriction, a reject, or `{prefer}` can decide between them";
  if (one == other)
    return formatted("if `{}` is an operator, mark it `{{left}}`, `{{right}}` or `{{non-assoc}}`",
                     grammar.name_of(one));
  return formatted("a priority such as `{} > {}` decides between them", grammar.name_of(one), grammar.name_of(other));
}

}  // namespace

std::string placed_name(const Grammar& grammar, ProductionId production) {
  const Span& span = grammar[production].span;
  return formatted("`{}`", grammar.name_of(production)) + (span.file ? " at " + place_of(span) : "");
}

Diagnostic ambiguity_error(const Tree& tree, const Grammar& grammar, NodeId one, NodeId other) {
  constexpr std::size_t reading_width = 100;
  const Production& top = grammar[tree.forest.production(one)];
  Diagnostic found = error(Code::ambiguous, tree.forest.extent(one).in(tree.source), "this {} is ambiguous",
                           top.result == grammar.start ? "text" : formatted("`{}`", grammar.name_of(top.result)));
  ScratchTerms scratch(grammar);
  std::vector<ProductionId> blamed;
  for (const NodeId reading : {one, other}) {
    blamed.push_back(written_production(tree.forest, grammar, reading));
    found.notes.push_back(
        formatted("by {}, it is {}", placed_name(grammar, blamed.back()),
                  shortened_aterm(scratch.build(tree, reading).word(), scratch.symbols(), reading_width)));
  }
  return std::move(found).help(remedy_for(grammar, top, blamed[0], blamed[1]));
}

}  // namespace pleach::internal::sdf

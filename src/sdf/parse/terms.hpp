// Turns a parse tree into its term.
//
// Literals and layout leave nothing, and an injection or a bracket gives its child. A lexical sort gives its text, a
// character class a code point, a list a flat list, an optional `None()` or `Some(a)`, and an ambiguity `amb([a, b])`.
#pragma once

#include "sdf/parse/forest.hpp"
#include "term/string_cache.hpp"

namespace pleach::internal::sdf {

class TermBuilder {
 public:
  /// With `has_origins`, each application, and each string and list that has any text, gets its text as its origin.
  TermBuilder(const Grammar& grammar, Heap& heap, SymbolTable& symbols, bool has_origins)
      : grammar_(grammar),
        heap_(heap),
        symbols_(symbols),
        has_origins_(has_origins),
        strings_(heap),
        constructors_(grammar.productions.size()) {}

  /// `node` must have a term.
  [[nodiscard]] Term build(const Tree& tree, NodeId node);
  [[nodiscard]] Term build(const Tree& tree) { return build(tree, tree.root); }

  /// If set, it is called with each term that has an origin, and with the node that it comes from.
  std::function<void(Word, NodeId)> on_origin;

 private:
  struct Task {
    NodeId node;
    std::uint32_t first_value;  // Where the terms of its children start, or `unvisited`.
  };

  void visit(const Tree& tree, NodeId node);
  [[nodiscard]] Word combine(const Forest& forest, NodeId node, std::span<const Word> parts);
  [[nodiscard]] bool needs_empty_origin(const Forest& forest, NodeId node) const;
  void add(Word term, const Tree& tree, NodeId node);

  const Grammar& grammar_;
  Heap& heap_;
  SymbolTable& symbols_;
  bool has_origins_;
  StringCache strings_;
  IdVector<ProductionId, internal::SymbolId> constructors_;  // 0 until first used.
  std::vector<Task> tasks_;
  std::vector<Word> values_;
};

/// A heap of its own, for terms that are only compared or shown.
class ScratchTerms {
 public:
  explicit ScratchTerms(const Grammar& grammar) : builder_(grammar, heap_, symbols_, false) {}

  [[nodiscard]] Term build(const Tree& tree, NodeId node) { return builder_.build(tree, node); }
  [[nodiscard]] const SymbolTable& symbols() const { return symbols_; }

 private:
  Budget budget_{~std::size_t{0} / 4};
  detail::Cells cells_{};
  Heap heap_{cells_, budget_};
  SymbolTable symbols_;
  TermBuilder builder_;
};

/// Whether `node` is a list, or the part of one up to some element.
[[nodiscard]] inline bool is_list_node(const Grammar& grammar, const Forest& forest, NodeId node) {
  return forest.kind(node) == Forest::Kind::production &&
         grammar[forest.production(node)].role >= Production::Role::empty_list;
}

/// Calls `visit` with the elements and the separators of a list, from the last to the first.
template <typename Visit>
void visit_list_backwards(const Grammar& grammar, const Forest& forest, NodeId list, const Visit& visit) {
  while (is_list_node(grammar, forest, list)) {
    const Production::Role role = grammar[forest.production(list)].role;
    if (role == Production::Role::empty_list) return;
    if (role == Production::Role::first_element) return visit(forest.child(list, 0));
    for (std::size_t i = forest.child_count(list) - 1; i > 0; --i) visit(forest.child(list, i));
    list = forest.child(list, 0);
  }
  visit(list);  // The grammar has given the list a production of its own.
}

}  // namespace pleach::internal::sdf

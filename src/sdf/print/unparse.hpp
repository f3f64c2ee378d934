// Finds a parse tree for a term.
//
// A term does not say which injections it came through, and one constructor may belong to several productions. So a
// first pass, from the leaves up, finds the productions that each subterm fits. A second, from the root down, takes for
// each place the one with the cheapest route.
#pragma once

#include <map>

#include "sdf/parse/parser.hpp"
#include "sdf/print/routes.hpp"
#include "support/diagnostic.hpp"
#include "term/children.hpp"

namespace pleach::internal::sdf {

/// A term with what is needed to look into it.
struct TermView {
  Word term;
  Heap& heap;
  const SymbolTable& symbols;
  bool allows_any_text = false;  // A string fits a lexical sort even if it does not match it.
};

/// What an Unparser needs to know of a grammar. It is worth keeping, and belongs to one thread.
struct UnparseTables {
  explicit UnparseTables(const Grammar& grammar);

  Routes routes;
  std::map<std::pair<std::string_view, std::size_t>, std::vector<ProductionId>> by_constructor;  // And by arity.
  std::vector<SymbolId> lists;
  bool has_nested_lists = false;  // If not, a list within a list stands for its elements.
};

class Unparser {
 public:
  /// Returns the node of the tree that a subterm is unchanged from, or `none`.
  using Reuse = std::function<NodeId(Word)>;

  /// Runs the first pass. `amb([t, ...])` stands for t, and `Parenthetical(t)` for t in brackets, unless the grammar
  /// has those constructors. With `reuse`, `old` is the tree that it refers to.
  Unparser(TermView view, Parser& parser, UnparseTables& tables, const Limits& limits, const Tree* old = nullptr,
           const Reuse& reuse = {});

  /// The one of `starts` that the term fits most closely, if any.
  [[nodiscard]] std::optional<ProductionId> best_start(const std::vector<ProductionId>& starts);

  /// The error that names the subterm for which the term does not fit `start` or, with none, any sort.
  [[nodiscard]] Diagnostic misfit(std::optional<ProductionId> start);

  /// Runs the second pass. `tree` must be empty, or a copy of `old`. The texts of new tokens are added to its source.
  void build(ProductionId start, Tree& tree);

  /// After build(): the subterm that each new node stands for. The nodes of injections stand for none.
  void visit_new_nodes(const std::function<void(NodeId, Word)>& visit) const;

  /// After build(): the term with `Parenthetical` around the subterms of these nodes.
  [[nodiscard]] Term with_parentheticals(std::vector<NodeId> nodes, SymbolTable& symbols) const;

  [[nodiscard]] bool has_ambiguity() const { return has_ambiguity_; }

 private:
  /// A production that a subterm fits, or for a list its symbol alone.
  struct Way {
    SymbolId result;
    ProductionId production;
  };

  struct Subterm {
    Word written;  // As it stands in its parent.
    Word term;     // Without `amb` and `Parenthetical` around it.
    bool wants_bracket = false;
    NodeId node = NodeId::none;
    std::uint32_t first_child = 0;  // Children are consecutive, and come after their parent.
    std::uint32_t children = 0;
    std::uint32_t first_way = 0;
    std::uint32_t ways = 0;
  };

  /// Where a subterm goes in the tree.
  struct Slot {
    NodeId parent = NodeId::none;
    std::uint32_t child = 0;
  };

  struct Fit {
    Way way;
    std::uint64_t cost;
  };

  void add_children(Word term, const Reuse& reuse);
  void add_subterm(Word term, const Reuse& reuse);
  [[nodiscard]] const std::vector<ProductionId>& candidates_for(Word term);
  void find_ways(Subterm& subterm);
  /// The first child of `subterm` that does not fit `production`, with its symbol.
  [[nodiscard]] std::optional<std::pair<const Subterm*, SymbolId>> first_misfit(const Subterm& subterm,
                                                                                const Production& production);
  [[nodiscard]] std::optional<Fit> best_fit(const Subterm& subterm, SymbolId symbol);
  [[nodiscard]] bool leaf_matches(Word term, SymbolId symbol);
  [[nodiscard]] NodeId add_list(const Subterm& subterm, SymbolId list, Forest& forest, std::vector<Slot>& slots) const;
  [[nodiscard]] std::string reason_for(const Subterm& subterm, std::optional<SymbolId> symbol);

  TermView view_;
  Parser& parser_;
  const Grammar& grammar_;
  UnparseTables& tables_;
  const Limits& limits_;
  Charge memory_;
  const Tree* old_;
  std::vector<Subterm> subterms_;
  std::vector<Way> ways_;
  std::vector<Children> open_lists_;
  boost::unordered_flat_map<internal::SymbolId, const std::vector<ProductionId>*> candidates_;
  bool has_ambiguity_ = false;
};

}  // namespace pleach::internal::sdf

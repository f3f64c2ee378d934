// Stratego's grammar, by recursive descent. Each group of productions below has a file of its own.
//
// Stratego was designed for a generalised parser, which tries all readings at once. Here, lookahead past brackets
// decides nearly every choice. Two ambiguities remain, `<s> < ...` and `if(a, b) ...`. For those the parser tries one
// reading, backtracks if that fails, and remembers the token, so it never repeats a failed reading.
//
// Each production consumes its tokens and returns its node, or throws Error.
#pragma once

#include <optional>
#include <unordered_set>
#include <utility>
#include <variant>

#include "stratego/syntax/cursor.hpp"
#include "stratego/syntax/tree.hpp"

namespace pleach::internal::stratego::syntax {

class Grammar : public Cursor {
 public:
  using Cursor::Cursor;

  /// A definition, the declaration of a type, or both. The one that is absent is a `nothing` node.
  struct Entry {
    Node definition;
    Node declaration;
  };

  // definitions.cpp
  Entry top_definition();
  std::variant<Overlay, Node> overlay();  // The node is the declaration of an overlay's type.
  Constructor constructor();
  Node sort();

  // recovery.cpp

  /// Parses the definition from `first` up to `end` again, with an `unparsed` node for each step or side of a rule that
  /// has a syntax error, and adds those errors to `errors`. Returns nothing if the definition still does not parse.
  std::optional<Entry> recover_definition(Index first, Index end, std::vector<Diagnostic>& errors);

  /// Returns an `unparsed` node for the tokens from `first` up to `end`.
  [[nodiscard]] Node unparsed(Index first, Index end) const;
  [[nodiscard]] bool starts_dynamic_rule(Index index) const;

  [[nodiscard]] bool starts_strategy(Index index) const;

  static constexpr const char* missing_semicolon = "if it continues the strategy before it, put `;` between them";

 private:
  /// The kind of construct that encloses the next token. Definitions have no terminator, so this decides whether a name
  /// after `<s>` is its argument or starts something else.
  enum class Enclosure : std::uint8_t { definitions, dynamic_rules, block, brackets };

  /// Sets `enclosure_`, the kind of construct around the next token, until this guard is destroyed.
  class EnclosureGuard {
   public:
    EnclosureGuard(Grammar& grammar, Enclosure enclosure)
        : grammar_(grammar), outer_(std::exchange(grammar.enclosure_, enclosure)) {}
    EnclosureGuard(const EnclosureGuard&) = delete;
    ~EnclosureGuard() { grammar_.enclosure_ = outer_; }

   private:
    Grammar& grammar_;
    Enclosure outer_;
  };

  /// Counts one level of nesting until this guard is destroyed. This keeps the parser's recursion and the tree's depth
  /// within a small multiple of max_nesting; check_depth() applies the exact limit afterwards.
  class DepthGuard {
   public:
    explicit DepthGuard(Grammar& grammar) : grammar_(grammar), outer_deepest_(grammar.deepest_) {
      if (grammar.depth_ == max_nesting) throw too_deep(grammar.span(grammar.here()));
      grammar.deepest_ = ++grammar.depth_;
    }
    DepthGuard(const DepthGuard&) = delete;
    ~DepthGuard() {
      --grammar_.depth_;
      grammar_.deepest_ = std::max(grammar_.deepest_, outer_deepest_);
    }

    /// Adds one to the depth of the tree parsed under this guard, which is about to become the operand of a postfix
    /// operator. Throws Error if it is then too deep.
    void nest_deeper() {
      if (++grammar_.deepest_ > max_nesting) throw too_deep(grammar_.span(grammar_.here()));
    }

   private:
    Grammar& grammar_;
    std::size_t outer_deepest_;
  };

  [[nodiscard]] static Error too_deep(const Span& span);
  static void check_depth(const Node& tree, std::size_t depth = 1);

  /// Makes a node whose span runs from the token `first` to the last token taken.
  [[nodiscard]] Node node(Kind kind, Index first, std::vector<Node> children = {}) const {
    return {kind, span_from(first), {}, 0, std::move(children)};
  }

  [[nodiscard]] Node named(Kind kind, Index name, std::vector<Node> children = {}) const {
    return {kind, span(name), std::string(text(name)), 0, std::move(children)};
  }

  using Production = Node (Grammar::*)();

  /// Parses items separated by commas. There are none if a closing bracket or a `|` comes next.
  std::vector<Node> items(Production item);
  Node group(Production item);

  /// These parse a bracketed construct, including its brackets.
  Node enclosed(Production item);
  std::vector<Node> round_items(Production item);
  std::vector<Node> square_items(Production item);
  std::vector<Node> arguments(Production strategy_item, Production term_item);

  // definitions.cpp
  Entry definition();
  std::int64_t modifiers();
  Entry declared(Index name, std::int64_t bits);
  std::vector<Node> parameters();
  Node strategy_parameter();
  Node term_parameter();
  Node plain_name();

  // terms.cpp
  [[nodiscard]] bool starts_term(Index index) const;
  [[nodiscard]] bool term_follows() const;
  Node term();
  Node term_suffixes(Index first, Node result, DepthGuard& level);
  Node simple_term();
  Node literal();
  Node wildcard();
  Node annotations();
  Node angles();
  Node apply(Index first, Node function);
  std::optional<Node> angles_unless_guard();
  Node quotation();

  // strategies.cpp
  [[nodiscard]] bool at_pattern() const;
  [[nodiscard]] bool at_bracketed_rule() const;
  Node strategy() { return choice(false); }
  Node choice(bool ends_at_plus);
  Node alternative();
  Node try_some(Index first, Node left, Node right) const;
  Node sequence();
  Node step() { return forks(Fork::both); }
  Node matched();
  Node operand(DepthGuard& level);
  Node assignment(Index first, Node pattern);
  Node application(DepthGuard& level);
  Node simple_strategy();
  Node round_strategy();
  Node curly_strategy();
  [[nodiscard]] bool is_next_definition(Index index) const;
  Node call();
  Node rule();
  Node rule_from(Index first, Node left);

  // keywords.cpp
  std::optional<Node> keyword_strategy();
  std::optional<Node> conditional();
  Node cases();
  Node let();
  Node primitive();
  Node dynamic_call();

  // dynamic_rules.cpp

  /// `both` is `/R\S/`, `unite` is `\R/` and `intersect` is `/R\`, in order of increasing precedence.
  enum class Fork : std::uint8_t { none, both, unite, intersect };
  [[nodiscard]] Index after_rule_names(Index index) const;
  [[nodiscard]] bool names_to_unite_at(Index index) const;
  [[nodiscard]] bool unites_too(Index index) const;
  [[nodiscard]] Fork fork_ahead() const;
  Node forks(Fork loosest);
  std::pair<Node, Node> fork_operator();
  Node fixed_point();
  Node dynamic_scope();
  Node rule_names(Production item);
  Node rule_name();
  Node labelled_rule_name();
  void add_label(Node& name);
  Node dynamic_rules();
  Node dynamic_rule();

  // types.cpp
  std::vector<Node> factors();
  Node simple_type();
  Node type();
  Node term_type();
  [[nodiscard]] bool at_parameter_types() const;
  std::vector<Node> parameter_types(bool is_there);
  void add_input_and_result(std::vector<Node>& parts);
  Node strategy_type();
  Node declaration(Index name);
  Node sort_parameter();

  // recovery.cpp
  Node recoverable(Production production) {
    return recovered_ == nullptr ? (this->*production)() : recover(production);
  }
  Node recover(Production production);
  [[nodiscard]] Index end_of_phrase(Index first, Index error) const;

  Enclosure enclosure_ = Enclosure::definitions;
  bool in_overlay_ = false;
  std::size_t depth_ = 0;
  std::size_t deepest_ = 0;
  std::vector<Diagnostic>* recovered_ = nullptr;  // Set only within recover_definition().
  Index definition_end_ = 0;                      // Likewise.
  /// The ambiguous tokens at which the parser has had to backtrack: each `<` that belongs to a guarded choice, and each
  /// `if` that is a strategy's name.
  std::unordered_set<Index> second_reading_;
  /// The `<` tokens inside the current `<..>` that were read as `<s>`, but could belong to a guarded choice
  /// `a < b + c`.
  std::vector<Index> ambiguous_angles_;
};

}  // namespace pleach::internal::stratego::syntax

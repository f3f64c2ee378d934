// Stratego's grammar, by recursive descent. Each group of productions below has a file of its own.
//
// The language was made for a generalised parser, which tries every reading at once. Here a look past brackets
// settles nearly every choice. Two are left, `<s> < ...` and `if(a, b) ...`: those are tried one way, and a token
// that proves to need the other reading is remembered, so no reading is ever tried twice in vain.
//
// A production takes its tokens and returns its node, or throws Error.
#pragma once

#include <optional>
#include <unordered_set>
#include <utility>

#include "stratego/syntax/cursor.hpp"
#include "stratego/syntax/tree.hpp"

namespace pleach::internal::stratego::syntax {

class Grammar : public Cursor {
 public:
  using Cursor::Cursor;

  // definitions.cpp. What declares only a type gives nothing.
  std::optional<Node> top_definition();
  std::optional<Overlay> overlay();
  Constructor constructor();
  void sort();

  [[nodiscard]] bool starts_strategy(Index index) const;

  static constexpr const char* missing_semicolon = "if it continues the strategy before it, put `;` between them";

 private:
  /// What encloses the next token. No mark ends a definition, so this tells whether a name after `<s>` is its
  /// argument or the start of something else.
  enum class Setting : std::uint8_t { definitions, dynamic_rules, block, brackets };

  class Within {
   public:
    Within(Grammar& grammar, Setting setting) : grammar_(grammar), outer_(std::exchange(grammar.setting_, setting)) {}
    Within(const Within&) = delete;
    ~Within() { grammar_.setting_ = outer_; }

   private:
    Grammar& grammar_;
    Setting outer_;
  };

  /// Keeps both the recursion and the tree within a small multiple of max_nesting; check_depth() is exact.
  class Level {
   public:
    explicit Level(Grammar& grammar) : grammar_(grammar), outer_deepest_(grammar.deepest_) {
      if (grammar.depth_ == max_nesting) throw too_deep(grammar.span(grammar.here()));
      grammar.deepest_ = ++grammar.depth_;
    }
    Level(const Level&) = delete;
    ~Level() {
      --grammar_.depth_;
      grammar_.deepest_ = std::max(grammar_.deepest_, outer_deepest_);
    }

    /// All that was read at this level is to become the operand of a postfix operator.
    void sink() {
      if (++grammar_.deepest_ > max_nesting) throw too_deep(grammar_.span(grammar_.here()));
    }

   private:
    Grammar& grammar_;
    std::size_t outer_deepest_;
  };

  [[nodiscard]] static Error too_deep(const Span& span);
  static void check_depth(const Node& tree, std::size_t depth = 1);

  template <typename... Nodes>
  [[nodiscard]] static std::vector<Node> nodes(Nodes... each) {
    std::vector<Node> all;
    all.reserve(sizeof...(each));
    (all.push_back(std::move(each)), ...);
    return all;
  }

  /// A node that reaches from the token `first` to the last one taken.
  [[nodiscard]] Node node(Kind kind, Index first, std::vector<Node> children = {}) const {
    return {kind, span_from(first), {}, 0, std::move(children)};
  }

  [[nodiscard]] Node named(Kind kind, Index name, std::vector<Node> children = {}) const {
    return {kind, span(name), std::string(text(name)), 0, std::move(children)};
  }

  using Production = Node (Grammar::*)();

  /// Items with commas between them; none if a bracket closes or a `|` follows at once.
  std::vector<Node> items(Production item);
  Node group(Production item);

  /// Whole groups, with their brackets.
  Node enclosed(Production item);
  std::vector<Node> round_items(Production item);
  std::vector<Node> square_items(Production item);
  std::vector<Node> arguments(Production strategy_item, Production term_item);

  // definitions.cpp
  std::optional<Node> definition();
  std::int64_t modifiers();
  std::optional<Node> type_declaration(Index name, std::int64_t bits);
  std::vector<Node> parameters();
  Node strategy_parameter();
  Node term_parameter();
  Node plain_name();

  // terms.cpp
  [[nodiscard]] bool starts_term(Index index) const;
  [[nodiscard]] bool term_follows() const;
  Node term();
  Node term_suffixes(Index first, Node result, Level& level);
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
  Node sequence();
  Node matched();
  Node operand(Level& level);
  Node assignment(Index first, Node pattern);
  Node application(Level& level);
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
  enum class Fork : std::uint8_t { none, both, unite, intersect };  // From the loosest.
  [[nodiscard]] Index after_rule_names(Index index) const;
  [[nodiscard]] bool names_to_unite_at(Index index) const;
  [[nodiscard]] bool unites_too(Index index) const;
  [[nodiscard]] Fork fork_ahead() const;
  [[nodiscard]] bool starts_dynamic_rule(Index index) const;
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
  Node function_type();
  [[nodiscard]] bool at_parameter_types() const;
  Node strategy_type();
  Node sort_parameter();

  Setting setting_ = Setting::definitions;
  bool in_overlay_ = false;
  std::size_t depth_ = 0;
  std::size_t deepest_ = 0;
  std::unordered_set<Index> second_reading_;  // Each `<` that is a guard's, and each `if` that is a name.
  std::vector<Index> doubtful_angles_;        // Those in the open `<..>` that could have been a guard's.
};

}  // namespace pleach::internal::stratego::syntax

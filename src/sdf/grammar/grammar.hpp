// A grammar in normal form: plain productions over characters, as a scannerless parser would use them.
//
// The modules are merged. Lists and optionals have productions of their own, optional layout is a symbol between those
// of a context-free production, and priorities say which productions each child may not have. A Grammar never changes,
// so threads share it.
#pragma once

#include <algorithm>

#include "sdf/syntax/tree.hpp"
#include "support/ids.hpp"

namespace pleach::internal::sdf {

enum class SymbolId : std::uint32_t {};      // An index into Grammar::symbols. It is not the symbol of a term.
enum class ProductionId : std::uint32_t {};  // An index into Grammar::productions.

/// What a symbol contributes to a term.
enum class Yield : std::uint8_t {
  layout,     // Nothing, and it is no child of a node either.
  nothing,    // A literal.
  text,       // A string.
  character,  // An integer.
  tree,
};

struct Symbol {
  Form form;
  Level level;
  std::string text;  // A sort's name, or a literal.
  CharClass characters;
  std::vector<SymbolId> parts;  // For a list, the element and then any separator.
  Span first_use;

  Yield yield = Yield::tree;
  std::vector<ProductionId> productions = {};  // Those that the parser uses, including rejects.
  bool has_own_productions = false;            // The grammar's author wrote some.
  bool has_rejects = false;
  bool is_nullable = false;
  bool is_aligned = false;  // A list under `align-list`.

  // Follow restrictions.
  CharClass banned = {};                         // Those that look at one character.
  std::vector<Lookahead> banned_sequences = {};  // Those that look further.

  [[nodiscard]] bool is_list() const { return form == Form::star || form == Form::plus; }
  [[nodiscard]] bool is_literal() const { return form == Form::literal || form == Form::caseless_literal; }
  [[nodiscard]] bool has_term() const { return yield >= Yield::text; }
  [[nodiscard]] bool is_restricted() const { return !banned.ranges().empty() || !banned_sequences.empty(); }

  /// Whether the restrictions let the symbol end at offset `at` of `input`.
  [[nodiscard]] bool may_end_at(std::string_view input, std::size_t at) const {
    return at == input.size() || (!banned.contains(character_at(input, at).code) &&
                                  (banned_sequences.empty() || !sees_banned_sequence(input, at)));
  }
  [[nodiscard]] bool sees_banned_sequence(std::string_view input, std::size_t at) const;
};

/// A sorted set of productions.
class ProductionSet : public std::vector<ProductionId> {
 public:
  [[nodiscard]] bool contains(ProductionId id) const { return !empty() && std::ranges::binary_search(*this, id); }
  [[nodiscard]] bool meets(const ProductionSet& other) const {
    return std::ranges::any_of(other, [&](ProductionId id) { return contains(id); });
  }
  void add(ProductionId id) {
    if (!contains(id)) insert(std::ranges::lower_bound(*this, id), id);
  }
};

/// What priorities forbid in one child of a production. The *left edge* of a tree is its root, the first child of that,
/// and so on down; the *right edge* likewise.
struct Bars {
  ProductionSet root;
  ProductionSet left_edge;
  ProductionSet right_edge;
};

/// One step in printing a production.
struct Piece {
  enum class Kind : std::uint8_t { child, blanks, newline };

  Kind kind;
  std::uint32_t value = 0;  // The index of a child, a number of blanks, or the next line's indentation.
  std::optional<std::uint32_t> anchor = {};  // The child from whose column the indentation counts, if not the first.
  // For a child that is a list: the white space on either side of its separator.
  std::string before_separator = {};
  std::string after_separator = " ";
  bool is_offside = false;  // The child's later lines must start to the right of its first.
};

struct Production {
  enum class Role : std::uint8_t {
    plain,
    start,          // The whole input is one child.
    none,           // A? =
    some,           // A? = A
    empty_list,     // A* =
    full_list,      // A* = A+
    first_element,  // A+ = A
    next_element,   // A+ = A+ separator A
  };
  static constexpr std::uint32_t no_child = ~std::uint32_t{0};
  static constexpr std::size_t max_children = 1000;

  SymbolId result;
  std::vector<SymbolId> symbols;
  Role role = Role::plain;
  std::string constructor = {};
  Span span = {};            // Has no file if pleach made the production.
  std::uint32_t module = 0;  // An index into Grammar::modules.

  std::vector<SymbolId> children = {};  // `symbols` without layout. A node of a tree has one child for each.
  std::uint32_t arity = 0;              // The number of children that have terms.

  Preference preference = Preference::plain;
  bool is_reject = false;
  bool is_bracket = false;
  bool is_longest_match = false;
  bool is_hole = false;  // It stands for a variable in a quotation.
  bool ignores_layout = false;
  std::vector<Constraint> constraints = {};

  /// The child through which the production is recursive at its left end, and the same for its right end. Only nullable
  /// children lie further out.
  std::uint32_t left_recursive = no_child;
  std::uint32_t right_recursive = no_child;
  std::vector<Bars> bars = {};         // One for each child.
  ProductionSet non_associative = {};  // It is an error if the first child has one of these.
  ProductionSet non_nested = {};       // It is an error if the first or the last child has one of these.

  std::vector<Piece> format = {};

  /// Whether its term is that of its one child that has a term.
  [[nodiscard]] bool is_injection() const { return role <= Role::start && constructor.empty() && arity == 1; }
};

struct Grammar {
  /// The most symbols, and the most productions. Java 8 has about 700 and 1,500.
  static constexpr std::size_t max_size = 50'000;

  struct Module {
    std::string name;
    Source source;
    std::vector<std::uint32_t> imports = {};
  };

  IdVector<SymbolId, Symbol> symbols;
  IdVector<ProductionId, Production> productions;
  std::vector<Module> modules;  // The main one first.

  SymbolId layout{};        // `LAYOUT?`
  SymbolId layout_piece{};  // One blank or one comment.
  SymbolId start{};         // The result of the start productions. Each sort and each context-free list has one.
  std::vector<ProductionId> declared_starts;

  [[nodiscard]] const Symbol& operator[](SymbolId id) const { return symbols[id]; }
  [[nodiscard]] const Production& operator[](ProductionId id) const { return productions[id]; }

  /// The symbol as a grammar would write it, such as `{Exp ","}*`.
  [[nodiscard]] std::string name_of(SymbolId id) const;
  /// `Sort.Constructor`, or the whole production if it has no constructor.
  [[nodiscard]] std::string name_of(ProductionId id) const;

  /// The start productions for the sort or list with this name, or all the declared ones for an empty name. Throws
  /// Error if there are none.
  [[nodiscard]] std::vector<ProductionId> starts_for(std::string_view sort) const;

  /// The first child of `production` that has a term.
  [[nodiscard]] std::uint32_t injected_child(const Production& production) const;

  [[nodiscard]] bool has_longest_match() const {
    return std::ranges::any_of(productions, &Production::is_longest_match);
  }

  [[nodiscard]] std::vector<Source> sources() const;
};

}  // namespace pleach::internal::sdf

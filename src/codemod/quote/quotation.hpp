// A quotation, `|[ ... ]|`, parsed in the language of the files to be rewritten.
//
// Each variable is replaced by a placeholder that the grammar accepts, such as a name. The text is then tried in each
// of the language's *contexts* (surrounding code, such as a function's body) until it parses. The grammars therefore
// need no syntax for variables.
#pragma once

#include <memory>

#include "codemod/names/usings.hpp"
#include "codemod/syntax/tree.hpp"
#include "support/source_file.hpp"

namespace pleach::internal::codemod {

/// The limit on a quotation's nodes and tokens. It bounds the recursion of matching and building.
constexpr std::size_t max_quotation_size = 5000;

constexpr std::uint32_t no_index = ~std::uint32_t{0};

/// One occurrence of a variable or a wildcard in a quotation.
struct Hole {
  /// What `$x:expr` and its like narrow a variable to.
  enum class Sort : std::uint8_t { any, expr, stmt, name, type, literal };

  std::uint32_t variable;  // An index into Quotation::variables, or no_index for a wildcard.
  bool is_sequence;
  Span span;
  Range range = {};       // The range, in Reading::text, of the placeholder that stands for the variable.
  NodeId node = no_node;  // The placeholder's node, or no_node if it is only a part of a leaf.
  Sort sort = Sort::any;
};

/// A node of the term pattern that a quotation stands for.
struct Piece {
  enum class Type : std::uint8_t {
    node,    // `parts` has a Piece for each argument of the node's term.
    leaf,    // `parts` has strings and variables, which together form the leaf's text.
    string,  // The string is `text`.
    some,    // `parts` has the optional value.
    none,
    list,  // `parts` has the elements.
    hole,
  };

  Type type;
  NodeId node = no_node;
  /// For Type::hole, an index into Reading::holes. For Type::list, an index into Reading::groups, or no_index.
  std::uint32_t index = no_index;
  std::string text = {};
  std::vector<Piece> parts = {};
  const QuotedName* name = nullptr;  // Set if the node is a name that matches by what it stands for.
};

/// A list of a quotation that has a layout of its own: one between brackets, or an indented block.
struct Group {
  NodeId owner;
  int slot;
  Range inside;
};

/// One parse of a quotation. There may be several: `a::b` is both an expression and a type.
struct Reading {
  /// The parsed text: the quotation, with a placeholder for each variable, inside enough code to parse.
  std::string text;
  Tree tree;
  Range range;  // The range of the quotation in `text`.
  std::vector<NodeId> roots = {};
  std::vector<Hole> holes = {};
  std::vector<Group> groups = {};  // An outer list comes before the lists inside it.
  std::vector<QuotedName> names = {};
  Piece piece = {};
  /// Whether the root is only the inner part of the text, which stands for one element of a group in brackets: Go's
  /// `import "a"` is also the `"a"` of `import ("a"; "b")`.
  bool is_grouped = false;

  [[nodiscard]] const QuotedName* name_at(NodeId node) const;
  [[nodiscard]] const Hole* hole_at(NodeId node) const;
  [[nodiscard]] bool is_sequence(const Piece& part) const {
    return part.type == Piece::Type::hole && holes[part.index].is_sequence;
  }
};

/// Says where a list in a rule's right side gets its layout: from the file's list that was matched by element `group`
/// of the left side's Reading::groups.
struct LayoutSource {
  std::uint32_t group = no_index;
  bool only_to_save_comments = false;
  /// The right side's list has line breaks and the left side's has none, so use the layout of the file's list only if
  /// that has line breaks too.
  bool asks_for_lines = false;
};

struct Quotation {
  struct Variable {
    std::string name;
    Span span;
  };

  Span span;
  std::vector<Variable> variables = {};
  std::vector<std::unique_ptr<Reading>> readings =
      {};                 // The main parse, and then the other things that the same text can be.
  bool is_exact = false;  // Whether it matches only code that is written as it is: see match.hpp.

  [[nodiscard]] const Reading& reading() const { return *readings[0]; }

  /// Whether the quotation can match one term in several ways, because one of its lists has two sequence variables.
  [[nodiscard]] bool can_backtrack() const;
  /// Whether the quotation is a window: a run of elements that can match in the middle of a longer list. `$a; $b;` is
  /// one, and `$xs... $a; $ys...` is not.
  [[nodiscard]] bool is_window() const;
  /// Returns the kinds of node that the quotation can match, or none if it is a variable or a list.
  [[nodiscard]] std::vector<KindId> root_kinds() const;
};

/// Parses `body`, the text between `|[` and `]|`. Throws Error if it does not parse.
[[nodiscard]] Quotation read_quotation(const Span& body, const Language& language, std::span<const Using> usings = {});

/// `left` and `right` are the sides of a rule, and `reading` is a parse of `right`. For each list in `reading.groups`,
/// chooses the list of `left` to take the layout from, preferring one that holds the same variables.
[[nodiscard]] std::vector<LayoutSource> pair_groups(const Quotation& left, const Quotation& right,
                                                    const Reading& reading);

/// Returns the bracket tokens, if there are any, around the list that is argument number `slot` of node `owner`.
[[nodiscard]] std::optional<std::pair<NodeId, NodeId>> brackets_of(const Tree& tree, NodeId owner, int slot);

/// Returns the comma or semicolon that follows an element of a list, or no_node.
[[nodiscard]] NodeId separator_after(const Tree& tree, NodeId element);

}  // namespace pleach::internal::codemod

// `|[ ... ]|`, parsed in the language of the files that it is for.
//
// Each variable becomes a placeholder that the grammar takes, and the text is tried in the language's contexts until it
// parses. So no grammar has to know of variables.
#pragma once

#include <memory>

#include "codemod/syntax/tree.hpp"
#include "support/source_file.hpp"

namespace pleach::internal::codemod {

/// In nodes. Matching and building recurse over a quotation.
constexpr std::size_t max_quotation_size = 5000;

constexpr std::uint32_t no_index = ~std::uint32_t{0};

/// A place where a variable stands.
struct Hole {
  std::uint32_t variable;  // None for a wildcard.
  bool is_sequence;
  Span span;
  Range range = {};       // In the text of the reading.
  NodeId node = no_node;  // None if it is within a leaf.
};

/// The term that a quotation stands for.
struct Piece {
  enum class Type : std::uint8_t {
    node,    // parts: its slots.
    leaf,    // parts: strings and holes, which together are its text.
    string,  // text
    some,    // parts: one.
    none,
    list,  // parts: its elements.
    hole,
  };

  Type type;
  NodeId node = no_node;
  std::uint32_t index = no_index;  // Of a hole, or of a list's group.
  std::string text = {};
  std::vector<Piece> parts = {};
};

/// A list between brackets, or an indented block.
struct Group {
  NodeId owner;
  int slot;
  Range inside;
};

/// One way to parse a quotation.
struct Reading {
  std::string text;  // With its context.
  Tree tree;
  Range range;  // Of the quotation in the text.
  std::vector<NodeId> roots = {};
  std::vector<Hole> holes = {};
  std::vector<Group> groups = {};  // The outer before the inner.
  Piece piece = {};

  [[nodiscard]] const Hole* hole_at(NodeId node) const;
  [[nodiscard]] bool is_sequence(const Piece& part) const {
    return part.type == Piece::Type::hole && holes[part.index].is_sequence;
  }
};

/// The group of the left side whose layout a group of the right side may take.
struct Partner {
  std::uint32_t group = no_index;
  bool only_to_save_comments = false;
  bool asks_for_lines = false;  // The right side breaks its lines, and the left side does not.
};

struct Quotation {
  struct Variable {
    std::string name;
    Span span;
  };

  Span span;
  std::vector<Variable> variables = {};
  std::vector<std::unique_ptr<Reading>> readings =
      {};  // After the first, declarations or types that are spelled like it.

  [[nodiscard]] const Reading& reading() const { return *readings[0]; }

  /// Whether it can match one term in several ways.
  [[nodiscard]] bool can_backtrack() const;
  /// Whether it is a sequence that leaves open what comes before or after it.
  [[nodiscard]] bool is_window() const;
  /// Texts that are in any file in which it matches.
  [[nodiscard]] std::vector<std::string> literals() const;
};

/// `body` is what stands between the delimiters. Throws Error.
[[nodiscard]] Quotation read_quotation(const Span& body, const Language& language);

/// What a file must contain for a term to hold this string. The layout in a token of several words may differ.
void add_words(std::string_view text, std::vector<std::string>& words);

/// For each group of `right`.
[[nodiscard]] std::vector<Partner> pair_groups(const Quotation& left, const Quotation& right, const Reading& reading);

/// The brackets round the elements of a list slot, if it has any.
[[nodiscard]] std::optional<std::pair<NodeId, NodeId>> brackets_of(const Tree& tree, NodeId owner, int slot);

/// The comma or semicolon that follows an element of a list, or no_node.
[[nodiscard]] NodeId separator_after(const Tree& tree, NodeId element);

/// The arguments in a macro's body, which starts and ends with its brackets.
[[nodiscard]] std::vector<Range> macro_arguments(std::string_view body);

}  // namespace pleach::internal::codemod

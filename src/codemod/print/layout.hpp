// The layout of a list as it was written: a sequence of *entries*, one for each original element, with its space,
// comments and separator. The comments of a list have these names:
//
//   f(  // opening
//     // lead
//     node,  // trail
//     // closing
//   )
//
// After rewriting, the list's new elements are assigned to its old entries, and so inherit its layout.
#pragma once

#include "codemod/print/writer.hpp"
#include "codemod/quote/quotation.hpp"
#include "codemod/terms/document.hpp"

namespace pleach::internal::codemod {

/// The text that the printer is copying from: the file, or a quotation as one rule application built it.
struct Frame {
  const Tree* tree;
  const Instance* instance = nullptr;  // Null for the file.
  Shift shift = {};
  bool is_in_place = false;  // Whether this is text of the file that has not moved.
};

/// One element of a list as it was written, with the text that belongs to it.
struct Entry {
  NodeId node;
  Range space;      // The white space before the comments that precede `node`, or before `node` if none do.
  Range separator;  // If there is no separator, this is an empty range at the end of the node.
  Offset end;       // The end of the element, with its separator and the comments after it on its line.
};

struct Layout {
  const Tree* tree;
  Range inside = {};
  std::vector<Entry> entries = {};
  bool holds_statements = false;
  bool has_commas = false;
  bool is_bracketed = false;
  bool is_indented = false;   // The list is an indented block, which starts after its colon.
  bool is_outermost = false;  // The list is a whole file or a whole quotation.
  bool is_markup = false;     // The list holds the children of a JSX element.

  /// Whether this is a list with neither brackets nor separators, such as `@Test public static`.
  [[nodiscard]] bool holds_modifiers() const {
    return !holds_statements && !has_commas && !is_bracketed && !is_outermost && !is_markup && !entries.empty();
  }

  /// Returns the index of the entry whose node is or contains `node`, or no_index.
  [[nodiscard]] std::uint32_t entry_of(NodeId node) const;
};

/// A term to print as an element of a list, or in the place of one node.
struct Element {
  Word term;
  Origin origin = {};
  std::uint32_t entry = no_index;

  /// Whether this is a whole quotation with several elements or with comments, which is printed with its own layout.
  [[nodiscard]] bool is_sequence() const { return is_list(term); }
};

/// A list to print. `layout` is the original list, and each Element::entry says whose place in it that element takes.
struct ListContents {
  const Layout& layout;
  const Frame& frame;
  std::span<const Element> elements;
  bool needs_lone_comma;
};

struct EntryInTree {
  const Tree* tree;
  Entry entry;
};

/// Whether `element` is the term of `node` in `frame.tree`, possibly with changed children.
[[nodiscard]] bool comes_from(const Document& document, const Element& element, const Frame& frame, NodeId node);
/// Whether the term has another operator or keyword than `node`, its origin. Its precedence may then differ too.
[[nodiscard]] bool has_new_operator(Word term, const Tree& tree, NodeId node);
/// Whether a statement, or any statement in a sequence, contains an indented block.
[[nodiscard]] bool has_indented_block(const Document& document, Word term);
/// Whether a node, or the last node of a sequence, is one that ends in Conventions::terminator.
[[nodiscard]] bool takes_terminator(const Document& document, Word term);
/// Whether the term is a Rust match arm that needs a comma before a following arm.
[[nodiscard]] bool needs_comma(const Document& document, Word term);

/// Whether white space has a line break that is not escaped by a backslash.
[[nodiscard]] bool breaks_line(const Tree& tree, Range space);

[[nodiscard]] bool holds_statements(const Kind& owner, SlotRow slot);
/// Whether argument number `slot` of node `owner` is a list of statements. The body of an `#if` counts if the `#if`
/// stands among statements.
[[nodiscard]] bool holds_statements(const Tree& tree, NodeId owner, int slot);

/// Returns the indentation of the line on which a node starts. For a braced block it uses the line of the `}`, since
/// the `{` may be on a continuation line.
[[nodiscard]] std::string_view own_indentation(const Tree& tree, NodeId node);
/// Like own_indentation, but for an outdented statement, such as `#ifdef` or a label, it returns the indentation of the
/// neighbouring statements.
[[nodiscard]] std::string_view usual_indentation(const Tree& tree, NodeId node);

/// Returns one level of indentation, as measured at the first indented statement of a block, or "" if the tree has
/// none.
[[nodiscard]] std::string_view indentation_unit_of(const Tree& tree);

/// Returns the range of a node, which for an indented block starts directly after the colon.
[[nodiscard]] Range extent_of(const Tree& tree, NodeId node);

/// Returns the layout of the list that is argument number `slot` of node `owner`. Returns nullopt if anything but
/// separators stands between its elements, or if it is empty and has no brackets to mark its position.
[[nodiscard]] std::optional<Layout> layout_of(const Tree& tree, NodeId owner, int slot);
[[nodiscard]] Layout layout_of(const Reading& sequence);

/// Returns the space, separator and comments that belong to the list element `element`, clipped to `bounds`.
[[nodiscard]] Entry entry_at(const Tree& tree, NodeId element, Range bounds);

/// If `second` came after `first` in one list of the file or, failing that, of a quotation, returns the space,
/// separator and comments that `second` had there.
[[nodiscard]] std::optional<EntryInTree> entry_following(const Element& first, const Element& second, const Tree& file);

/// Sets each Element::entry to the item of the original list `layout` whose place the element takes. On input it is the
/// item that the element came from, if any. The longest subsequence that is still in order keeps its places, and the
/// other elements get the free ones in between. An inserted element gets no_index.
void assign_entries(std::span<Element> elements, const Layout& layout);

}  // namespace pleach::internal::codemod

// A list as it was written: a row of entries, each with the space, the comments and the separator that go with it.
//
//   f(  // opening
//     // lead
//     node,  // trail
//     // closing
//   )
//
// The elements that the list has after rewriting are assigned to entries, and so take over its layout.
#pragma once

#include "codemod/print/writer.hpp"
#include "codemod/quote/quotation.hpp"
#include "codemod/terms/document.hpp"

namespace pleach::internal::codemod {

/// The text that is being followed: the file, or one instance of a quotation.
struct Frame {
  const Tree* tree;
  const Instance* instance = nullptr;  // Null in the file.
  Shift shift = {};
  bool is_in_place = false;  // It is the file's text, in its own place.
};

struct Entry {
  NodeId node;
  Range space;      // Up to the first comment of its lead, or else to the node.
  Range separator;  // Empty, at the end of the node, if it has none.
  Offset end;       // Of its trail.
};

struct Layout {
  const Tree* tree;
  Range inside = {};
  std::vector<Entry> entries = {};
  bool holds_statements = false;
  bool has_commas = false;
  bool is_bracketed = false;
  bool is_indented = false;   // It starts after the colon of its block.
  bool is_outermost = false;  // All of a file or of a quotation.
  bool is_markup = false;     // The children of a JSX element.

  /// The entry that is or holds a node, or no_index.
  [[nodiscard]] std::uint32_t entry_of(NodeId node) const;
};

/// What is printed in a list, or in the place of one node.
struct Element {
  Word term;
  Origin origin = {};
  std::uint32_t entry = no_index;

  /// A quotation of several elements, or with comments, which has a layout of its own.
  [[nodiscard]] bool is_sequence() const { return is_list(term); }
};

/// A list to print. Each element knows its entry, if it has one.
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

/// Whether an element is, or is a changed version of, this node of the frame.
[[nodiscard]] bool comes_from(const Document& document, const Element& element, const Frame& frame, NodeId node);
/// With another operator, a node may bind otherwise than its text did.
[[nodiscard]] bool has_new_operator(Word term, const Tree& tree, NodeId node);
/// Of a statement, or of any statement in a sequence.
[[nodiscard]] bool has_indented_block(const Document& document, Word term);
/// Whether a node, or the last of a sequence, may end in the terminator of its language's conventions.
[[nodiscard]] bool takes_terminator(const Document& document, Word term);
/// Whether it is a match arm that must end in a comma unless it is the last.
[[nodiscard]] bool needs_comma(const Document& document, Word term);

/// Whether white space has a line end that no backslash cancels.
[[nodiscard]] bool breaks_line(const Tree& tree, Range space);

[[nodiscard]] bool holds_statements(const Kind& owner, SlotRow slot);
/// Also true of the code between two preprocessor lines.
[[nodiscard]] bool holds_statements(const Tree& tree, NodeId owner, int slot);
[[nodiscard]] bool is_indented_block(const Tree& tree, NodeId node);

/// A block in braces is indented like its last line, since its first may continue a long heading.
[[nodiscard]] std::string_view own_indentation(const Tree& tree, NodeId node);
/// The same, but a statement that stands left of its neighbours, as `#ifdef` or a label does, counts as having theirs.
[[nodiscard]] std::string_view usual_indentation(const Tree& tree, NodeId node);

/// How much deeper than its heading the first statement on a line of its own stands. Empty if there is none.
[[nodiscard]] std::string_view indentation_unit_of(const Tree& tree);

/// A node's text. That of an indented block starts after its colon.
[[nodiscard]] Range extent_of(const Tree& tree, NodeId node);

/// Nothing unless the slot is a plain list, with a place for elements and only separators between them.
[[nodiscard]] std::optional<Layout> layout_of(const Tree& tree, NodeId owner, int slot);
[[nodiscard]] Layout layout_of(const Reading& sequence);

/// The entry of one element, with no text from beyond `bounds`.
[[nodiscard]] Entry entry_at(const Tree& tree, NodeId element, Range bounds);

/// The entry of `second`, if it stood after `first` in one list: in the file, or else in a quotation.
[[nodiscard]] std::optional<EntryInTree> entry_following(const Element& first, const Element& second, const Tree& file);

/// Each element starts with the entry that it came from, if any. This keeps as many of those as are in order, and hands
/// out the free entries between them. An element that gets none is an insertion.
void assign_entries(std::span<Element> elements, const Layout& layout);

}  // namespace pleach::internal::codemod

// Decides which comments of a list stay at their entry, and which move with an element.
//
// A comment above or beside a statement moves with it to any list of statements. A comment in another kind of list
// moves only within that list, or with two elements that stay adjacent. When an element is deleted, its directives and
// doc comments are deleted too, and its other comments stay.
#pragma once

#include "codemod/print/comments.hpp"
#include "codemod/print/layout.hpp"

namespace pleach::internal::codemod {

/// The parts of an entry's own text that are printed before and after its node.
struct EntryComments {
  Range lead = {};
  Range trail = {};  // This includes the separator.
};

/// The comments that an element carries along from its old list.
struct AttachedComments {
  const Tree* tree;
  std::string_view indentation;  // The element's indentation in the old list.
  Range opening = {};            // Comments after the `{` or `:` that opened the element's old block.
  Range lead = {};
  Range trail = {};
  Range closing = {};  // Comments on the last lines of the old block, after the element.
};

/// Returns the directive after a block's opener, as in `if a:  # noqa`, provided that the heading is one line and some
/// of its code is still in the result. Otherwise returns null.
[[nodiscard]] const Range* directive_of_heading(const Tree& file, NodeId block, const CommentTracker& tracker);

// These two functions claim the comments that they return.

/// Returns, for each entry, the comments that are printed in their old place.
[[nodiscard]] std::vector<EntryComments> comments_that_stay(const Layout& layout, std::span<const Element> elements,
                                                            const Tree& file, CommentTracker& tracker);

/// Returns the comments that element `index` carries: first those of the file's node that it replaced, and then those
/// of the node that it came from.
[[nodiscard]] std::vector<AttachedComments> comments_that_move(const ListContents& list, std::size_t index,
                                                               const Tree& file, CommentTracker& tracker);

}  // namespace pleach::internal::codemod

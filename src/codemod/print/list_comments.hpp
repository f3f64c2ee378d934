// Decides which comments of a list stay in their place, and which move with an element.
//
// A comment above or beside a statement moves with it to any list of statements. A comment in another kind of list
// moves only within that list, or with two elements that stay adjacent. When an element is deleted, its directives and
// doc comments are deleted too, and its other comments stay.
#pragma once

#include "codemod/print/comments.hpp"
#include "codemod/print/layout.hpp"

namespace pleach::internal::codemod {

/// The comments of one item of the original list (an Entry) that are printed in place, before and after its node.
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

/// Returns the directive comment after the `:` or `{` that opens `block`, as in `if a:  # noqa`. Returns null if there
/// is none, if the heading (`if a`) has several lines, or if none of the heading's code is still in the result.
[[nodiscard]] const Range* directive_of_heading(const Tree& file, NodeId block, const CommentTracker& tracker);

// These two functions call CommentTracker::claim on the comments that they return.

/// Returns, for each of `layout.entries`, the comments that are printed in their old place. `elements` is the new list.
[[nodiscard]] std::vector<EntryComments> comments_that_stay(const Layout& layout, std::span<const Element> elements,
                                                            const Tree& file, CommentTracker& tracker);

/// Returns the comments that move with element `index` of the new list: first those of the file's node that the element
/// replaced, and then those of the node that it came from.
[[nodiscard]] std::vector<AttachedComments> comments_that_move(const ListContents& list, std::size_t index,
                                                               const Tree& file, CommentTracker& tracker);

}  // namespace pleach::internal::codemod

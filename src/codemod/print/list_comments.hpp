// Which comments of a list stay at their entry, and which move with an element.
//
// A comment above or beside a statement moves with it to any list of statements. One in another kind of list moves only
// within that list, or between two elements that stay neighbours. When an element is deleted, its directives and
// documentation go with it, and its other comments stay.
#pragma once

#include "codemod/print/comments.hpp"
#include "codemod/print/layout.hpp"

namespace pleach::internal::codemod {

/// What is printed of an entry's own text before and after its node.
struct EntryComments {
  Range lead = {};
  Range trail = {};  // With the separator.
};

/// Comments that an element brings from the list that it stood in.
struct AttachedComments {
  const Tree* tree;
  std::string_view indentation;  // Of the element there.
  Range opening = {};            // They ended the line of the heading of its block.
  Range lead = {};
  Range trail = {};
  Range closing = {};  // They followed it as the last lines of its block.
};

/// The directive that ends the line of a block's heading, if that is one line and some of its code is in the result.
/// Otherwise null.
[[nodiscard]] const Range* directive_of_heading(const Tree& file, NodeId block, const CommentLedger& ledger);

// These claim the comments that they give.

/// By entry.
[[nodiscard]] std::vector<EntryComments> comments_that_stay(const Layout& layout, std::span<const Element> elements,
                                                            const Tree& file, CommentLedger& ledger);

/// Those of the node of the file that element `index` has replaced, and then those of the node that it is.
[[nodiscard]] std::vector<AttachedComments> comments_that_move(const ListContents& list, std::size_t index,
                                                               const Tree& file, CommentLedger& ledger);

}  // namespace pleach::internal::codemod

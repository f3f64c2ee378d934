// Planning a list: which spaces, separators and comments go between the elements that the list has now.
//
// A plan is plain data. The planner reads the old layout and writes no text; lists.cpp carries the steps out and makes
// no choice about the layout, except where that depends on the text written so far.
//
// Invariants of a plan:
// - It prints each element exactly once, in order.
// - Its `Copy` steps go forward through the inside of the list. If the elements are those that the list was read with,
//   the output is the list's own text.
// - Exactly one separator stands between two elements. One follows the last element only if the list had one there, or
//   if the language needs it.
// - It prints a comment of the file only after claiming it, so a comment that moves is not printed twice.
#pragma once

#include <variant>

#include "codemod/print/list_comments.hpp"

namespace pleach::internal::codemod {

struct ListPlan {
  /// These are known only once the text before a step has been written.
  enum class Indentation : std::uint8_t {
    outer,    // Of the line on which the list starts.
    list,     // Of the latest element that started a line.
    element,  // Of the line on which the current element starts.
  };

  /// Text of the list itself.
  struct Copy {
    Range range;
    bool follows_deleted_line = false;  // The line before it is gone, and its indentation may be written already.
  };
  /// Space or comments from another place, whose lines were indented by `from`.
  struct Borrow {
    const Tree* tree;
    Range range;
    std::string_view from;
    Indentation to;
  };
  struct Write {
    std::string_view text;
  };
  struct NewLine {
    Indentation indentation;
  };
  /// Changes the indentation of a line that is still blank, to one from the list's own text.
  struct Reindent {
    std::string_view indentation;
  };
  /// Goes before an element and its attached comments, and fixes the indentations that they use.
  struct BeginElement {
    bool may_start_line;    // If a line comment is in its way. Otherwise that comment is displaced.
    bool sets_indentation;  // False for a preprocessor line, which may stand at the margin.
  };
  struct PrintElement {
    Element element;
    NodeId node;        // The node of the list that it is printed like, or no_node.
    bool may_continue;  // It might be read as a part of the statement before it.
  };
  /// Writes a semicolon or a comma, unless the text already ends in one.
  struct Terminate {
    std::string_view text;
  };

  using Step = std::variant<Copy, Borrow, Write, NewLine, Reindent, BeginElement, PrintElement, Terminate>;

  std::vector<Step> steps = {};
  bool is_expanded = false;  // The list was on one line. Its elements now get a line each, one level deeper.
};

/// Claims, in `comments`, the comments of the file that the plan prints.
[[nodiscard]] ListPlan plan_list(const ListContents& list, const Document& document, CommentLedger& comments);

}  // namespace pleach::internal::codemod

// Plans a list: decides which spaces, separators and comments go between the elements that the list now has.
//
// A plan is plain data. The planner reads the old layout and writes no text. lists.cpp carries out the steps, and
// decides only what depends on the text written so far.
//
// Invariants of a plan:
// - It prints each element exactly once, in order.
// - Its `Copy` steps move forward through the list's text. If the elements are unchanged, the output is that text.
// - Exactly one separator stands between two elements. One follows the last element only if the list had one there, or
//   if the language needs it.
// - It prints a comment of the file only after claiming it, so a comment that moves is not printed twice.
#pragma once

#include <variant>

#include "codemod/print/list_comments.hpp"

namespace pleach::internal::codemod {

struct ListPlan {
  /// Names an indentation whose text is known only when the plan is carried out.
  enum class Indentation : std::uint8_t {
    outer,    // That of the line on which the list starts.
    list,     // That of the most recent element that started a line.
    element,  // That of the line on which the current element starts.
  };

  /// Copies a part of the original list's text.
  struct Copy {
    Range range;
    bool follows_deleted_line = false;  // The previous line was deleted, so skip the first line break in `range`.
  };
  /// Copies space or comments from elsewhere, and changes the indentation of their lines from `from` to `to`.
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
  /// If the current line is still blank, replaces its indentation with one taken from the original list.
  struct Reindent {
    std::string_view indentation;
  };
  /// Comes before each element and its attached comments, and records the indentations that they will use.
  struct BeginElement {
    /// If the current line ends in a comment, whether the element may start a new line. Otherwise the comment is taken
    /// out, and inserted again after printing.
    bool may_start_line;
    bool sets_indentation;  // False for a preprocessor line, whose indentation says nothing about the list's.
  };
  struct PrintElement {
    Element element;
    NodeId node;  // The node of the original list whose text to follow, or no_node to follow the element's own origin.
    /// The element might parse as a continuation of the previous statement, as `(a)` would in JavaScript.
    bool may_continue;
  };
  /// Writes a semicolon or a comma, unless the text already ends in one.
  struct Terminate {
    std::string_view text;
  };

  using Step = std::variant<Copy, Borrow, Write, NewLine, Reindent, BeginElement, PrintElement, Terminate>;

  std::vector<Step> steps = {};
  /// The list was on one line, and its elements now get a line each, indented one level deeper.
  bool is_expanded = false;
};

/// Returns the steps that print `list`. Reserves in `comments` the file's comments that those steps print.
[[nodiscard]] ListPlan plan_list(const ListContents& list, const Document& document, CommentTracker& comments);

}  // namespace pleach::internal::codemod

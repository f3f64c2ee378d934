// What the printer must know of each language's layout, beyond its grammar: which comments are addressed to tools, and
// which nodes need a line or a terminator of their own.
#pragma once

#include "codemod/syntax/tree.hpp"

namespace pleach::internal::codemod {

struct Conventions {
  using Names = std::vector<std::string_view>;

  // Comments. A directive is known by how its text starts, after the comment's opening characters.
  Names next_line_directives = {};
  Names same_line_directives = {};
  Names standalone_directives = {};  // They belong to no node, even where they look like its documentation.
  Names doc_openers = {};
  Names documented = {};             // Kinds for which any comment directly above is the documentation.
  bool docs_are_attributes = false;  // A doc comment applies to the next node, even across blank lines.

  // Kinds.
  Names preprocessor_lines = {};  // Each starts a line and ends one.
  Names conditionals = {};        // Those of them that hold code.
  std::string_view terminator = {};
  Names terminated = {};                 // They end in the terminator, which the grammar may let them omit.
  Names end_like_last_part = {};         // They end in whatever their last part ends in.
  Names need_brackets_for_several = {};  // Their list may omit its brackets only round a single element.
  Names textless = {};                   // Elements that are only the comma after them.
  std::string_view markup = {};          // White space between its children is text, unless it breaks the line.
  std::string_view markup_text = {};

  std::string_view indentation = "    ";  // One level, for a file that shows none.
  bool separates_statements = false;      // Any two statements on one line need a semicolon between them.
};

[[nodiscard]] const Conventions& conventions_of(const Language& language);

[[nodiscard]] bool is_among(const Kind& kind, const Conventions::Names& names);

/// Whether a comment is addressed to a tool, and applies to the line that it ends.
[[nodiscard]] bool is_same_line_directive(const Language& language, std::string_view comment);
[[nodiscard]] bool is_next_line_directive(const Language& language, std::string_view comment);
/// Whether a comment is a directive for the next line, or documents what follows it.
[[nodiscard]] bool applies_to_next_line(const Language& language, std::string_view comment);

/// Where the directives and documentation of `node` start, among the comments between `from` and the node. They belong
/// to it, and move or go with it. The start of the node if it has none.
[[nodiscard]] Offset start_of_annotations(const Tree& tree, Offset from, NodeId node);

}  // namespace pleach::internal::codemod

// The layout conventions of each language that its grammar does not show: which comments are directives to tools, and
// which nodes need their own line or a terminator.
#pragma once

#include "codemod/syntax/tree.hpp"

namespace pleach::internal::codemod {

struct Conventions {
  using Names = std::vector<std::string_view>;

  // Comments. A directive is recognised by a prefix of its text, after the comment's opening characters.
  Names next_line_directives = {};
  Names same_line_directives = {};
  /// Directives such as `@file`, which belong to no node even if they look like its doc comment.
  Names standalone_directives = {};
  Names doc_openers = {};
  Names documented = {};  // Kinds for which any comment directly above is the doc comment, as in Go.
  /// Whether a doc comment applies to the next node even across blank lines, as in Rust.
  bool docs_are_attributes = false;

  // Kinds of node.
  Names preprocessor_lines = {};  // Kinds that must start a line and end one.
  Names conditionals = {};        // The preprocessor kinds that contain code, such as `#if`.
  std::string_view terminator = {};
  Names terminated = {};          // Kinds that end in `terminator`, though the grammar may let it be omitted.
  Names end_like_last_part = {};  // Kinds such as `if`, whose last child decides whether they end in `terminator`.
  /// Kinds whose list needs brackets unless it has one element, as in `a => b` and `(a, b) => c`.
  Names need_brackets_for_several = {};
  Names textless = {};  // Elements with no text but the comma after them, such as the hole in `[a, , b]`.
  /// The kind of a JSX element. White space between its children is text, unless it has a line break.
  std::string_view markup = {};
  std::string_view markup_text = {};

  /// One level of indentation, for a file that has no indented block to learn from.
  std::string_view indentation = "    ";
  bool separates_statements = false;  // Whether any two statements on one line need a semicolon between them.
};

[[nodiscard]] const Conventions& conventions_of(const Language& language);

[[nodiscard]] bool is_among(const Kind& kind, const Conventions::Names& names);

/// Whether a comment is a directive that applies to its own line, such as `# noqa`.
[[nodiscard]] bool is_same_line_directive(const Language& language, std::string_view comment);
[[nodiscard]] bool is_next_line_directive(const Language& language, std::string_view comment);
/// Whether a comment is a doc comment, or a directive to a tool about the next line, such as `// NOLINTNEXTLINE`.
[[nodiscard]] bool applies_to_next_line(const Language& language, std::string_view comment);

/// Returns the offset of the first doc comment or directive to a tool that belongs to `node`, searching from `from`.
/// Returns the node's own start if there is none. Such comments are moved or deleted with their node.
[[nodiscard]] Offset start_of_annotations(const Tree& tree, Offset from, NodeId node);

}  // namespace pleach::internal::codemod

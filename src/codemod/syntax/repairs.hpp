// Repairs are the code that corrects a language's trees, where its tree-sitter grammar and its own parser disagree.
// This file has their interface and the helpers that several languages share. The repairs themselves are in languages/.
//
//   text -> mask -> tree-sitter -> repair nodes -> disambiguate -> regroup -> tree
//                        ^-- substitutions -'---------------'
//
// A mask changes characters but never offsets, so the tree also describes the real text, from which terms are made.
#pragma once

#include <string>

#include "codemod/syntax/editor.hpp"
#include "codemod/syntax/mask.hpp"

namespace pleach::internal::codemod {

struct Repairs {
  using Repair = void (*)(TreeEditor&, NodeId);
  /// Returns the reason why the language rejects a node that the grammar accepts, or "" if the node is valid.
  using Check = std::string_view (*)(const Tree&, NodeId);
  using Checks = std::vector<std::pair<std::string_view, Check>>;

  /// Runs before parsing, to replace the text that the grammar would misread or reject.
  void (*mask)(Mask&) = nullptr;
  /// The repairs for each kind of node, which run in this order. Children are repaired before their parents.
  std::vector<std::pair<std::string_view, Repair>> nodes = {};
  /// Runs after the node repairs, to resolve ambiguities that depend on declarations elsewhere in the file.
  void (*disambiguate)(TreeEditor&) = nullptr;
  /// The checks for each kind of node, which run on rewritten code. A failure that the original had at that place is
  /// ignored.
  Checks checks = {};
  /// Checks for code that the language only sometimes rejects. An edited node fails these even if the original did too.
  Checks strict_checks = {};
  /// Whether `disambiguate` needs the whole tree when the text is parsed again, and not only the edited statements.
  bool needs_whole_file = false;
};

/// Wraps each child of `list` that has kind `prefix`, such as a decorator, together with the node after it in a new
/// node of kind `wrapper`.
void attach_prefixes(TreeEditor& editor, NodeId list, std::string_view prefix, std::string_view wrapper);

/// Like attach_prefixes, but for a node whose own first children have kind `prefix`. It moves them out into wrappers
/// around the node.
void hoist_prefixes(TreeEditor& editor, NodeId id, std::string_view prefix, std::string_view wrapper);

/// Returns the first offset from `at` that is neither white space nor in a `//` or `/* */` comment.
[[nodiscard]] Offset after_layout(std::string_view text, Offset at);

/// Masks the white space after a node as a semicolon, where the language ends a statement and the grammar does not. If
/// there is no such space, the enclosing node is marked as an error.
void end_statement_after(TreeEditor& editor, NodeId id);

/// Turns the name in a shorthand such as `{a}` into a node of kind `wrapper`, with a key that has an empty range, and a
/// value.
void expand_shorthand(TreeEditor& editor, NodeId name, std::string_view wrapper, std::string_view key_field,
                      std::string_view key_kind);

/// Whether a node is in the body of a function. This is only for C, C++, Go, Java and Rust.
[[nodiscard]] bool is_in_function(const Tree& tree, NodeId id);

/// Returns the outermost expression that contains the node with only expressions in between, or else the node itself.
/// It stops below a JSX element.
[[nodiscard]] NodeId outermost_expression(const Tree& tree, NodeId id);

/// Returns the node inside any number of parentheses: `a` for `((a))`.
[[nodiscard]] NodeId without_parentheses(const Tree& tree, NodeId id);

}  // namespace pleach::internal::codemod

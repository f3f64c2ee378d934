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
  /// The checks for each kind of node, which run on rewritten code. A failure is ignored if the original file failed in
  /// the same way at that place.
  Checks checks = {};
  /// Like `checks`, for code that the language only sometimes rejects. In an edited node, a failure counts even if the
  /// original file had it too.
  Checks strict_checks = {};
  /// Whether `disambiguate` needs the whole tree when the text is parsed again, and not only the edited statements.
  bool needs_whole_file = false;
};

/// For each child of `list` whose kind is named `prefix`, such as a decorator, puts that child and the next one into a
/// new node of the kind named `wrapper`.
void attach_prefixes(TreeEditor& editor, NodeId list, std::string_view prefix, std::string_view wrapper);

/// Moves the leading children of `id` that have kind `prefix` out of it. Each goes into a new node of kind `wrapper`,
/// together with the rest of `id`: `class(decorator, body)` becomes `decorated(decorator, class(body))`.
void hoist_prefixes(TreeEditor& editor, NodeId id, std::string_view prefix, std::string_view wrapper);

/// Returns the first offset from `at` that is neither white space nor in a `//` or `/* */` comment.
[[nodiscard]] Offset after_layout(std::string_view text, Offset at);

/// Makes the next parse end a statement after node `id`, by masking the white space there as a semicolon. If there is
/// no such space, the enclosing node is marked as an error.
void end_statement_after(TreeEditor& editor, NodeId id);

/// Turns `name`, the `a` of a shorthand such as `{a}`, into a node of kind `wrapper` with two children: a key whose
/// range is empty, and the value `a`.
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

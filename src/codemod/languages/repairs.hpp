// What each language needs in code, where its tree-sitter grammar and its own parser disagree.
//
//   text -> mask -> tree-sitter -> repair nodes -> decide -> regroup -> tree
//                        ^-- substitutions -'------------'
//
// A mask changes characters and never positions, so the tree describes the true text, from which all terms take theirs.
#pragma once

#include <string>

#include "codemod/syntax/editor.hpp"
#include "codemod/syntax/mask.hpp"

namespace pleach::internal::codemod {

struct Repairs {
  using Repair = void (*)(TreeEditor&, NodeId);
  /// Gives the reason why the language refuses a node that the grammar takes, or nothing.
  using Check = std::string_view (*)(const Tree&, NodeId);
  using Checks = std::vector<std::pair<std::string_view, Check>>;

  /// Hides what the grammar would misread or refuse.
  void (*mask)(Mask&) = nullptr;
  /// By kind, in this order. Children are repaired before their parents.
  std::vector<std::pair<std::string_view, Repair>> nodes = {};
  /// Settles what only the whole file can tell.
  void (*decide)(TreeEditor&) = nullptr;
  /// By kind. They apply to what rules have written.
  Checks checks = {};
  /// Checks of what the language may or may not refuse. A node that failed one before is no safer to change.
  Checks doubts = {};
  /// Whether `decide` needs to see the statements that an edit has not touched.
  bool needs_whole_file = false;
};

[[nodiscard]] Repairs repairs_for(std::string_view language);

[[nodiscard]] Repairs c_repairs();
[[nodiscard]] Repairs cpp_repairs();
[[nodiscard]] Repairs go_repairs();
[[nodiscard]] Repairs java_repairs();
[[nodiscard]] Repairs javascript_repairs();
[[nodiscard]] Repairs json_repairs();
[[nodiscard]] Repairs python_repairs();
[[nodiscard]] Repairs::Checks python_checks();
[[nodiscard]] Repairs rust_repairs();
[[nodiscard]] Repairs typescript_repairs();

/// Makes each child of the kind `prefix` the first child of a `shell`, whose other child is what follows it.
void attach_prefixes(TreeEditor& editor, NodeId list, std::string_view prefix, std::string_view shell);

/// Likewise for a node whose own first children are of the kind `prefix`.
void hoist_prefixes(TreeEditor& editor, NodeId id, std::string_view prefix, std::string_view shell);

/// The first position from `at` that is neither white space nor in a comment, for languages with C's comments.
[[nodiscard]] Offset after_layout(std::string_view text, Offset at);

/// Masks the white space after a node as a semicolon, where the language ends a statement and the grammar does not.
void end_statement_after(TreeEditor& editor, NodeId id);

/// Makes a name into a node with a key, which has no width, and a value.
void expand_shorthand(TreeEditor& editor, NodeId name, std::string_view shell, std::string_view key_field,
                      std::string_view key_kind);

/// Whether a node is the `a.f` of a call `a.f()` in Rust, which is no expression by itself.
[[nodiscard]] bool is_method(const Tree& tree, NodeId id);

/// Whether a kind can continue an optional chain.
[[nodiscard]] bool is_chain_link(std::string_view kind);

/// Whether a node has a `?.` that also skips what follows the node, as `a?.b` has in `a?.b.c`.
[[nodiscard]] bool is_within_optional_chain(const Tree& tree, NodeId id);

/// Whether a node is in the body of a function, in a language that has braces for that.
[[nodiscard]] bool is_in_function(const Tree& tree, NodeId id);

/// The largest expression that holds a node with only expressions between them, or else the node. Markup ends it.
[[nodiscard]] NodeId outermost_expression(const Tree& tree, NodeId id);

/// What stands within any number of parentheses.
[[nodiscard]] NodeId without_parentheses(const Tree& tree, NodeId id);

}  // namespace pleach::internal::codemod

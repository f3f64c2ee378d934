// Builds the Scopes of a tree in one pass over its nodes, with no recursion.
//
// Each language gives a handler for the kinds of node that open a scope or declare a name. A handler runs before the
// node's descendants are visited, so it can put them in another scope, or settle what a name among them is. Names that
// no handler has settled reach the handler of `identifier`, which makes them references. All references are resolved at
// the end, so a declaration may come after its uses.
#pragma once

#include "codemod/names/scopes.hpp"

namespace pleach::internal::codemod {

class ScopeBuilder;

struct ScopeRules {
  using Handler = void (*)(ScopeBuilder&, NodeId);

  /// Each handler, with the kinds that it is for, separated by spaces.
  std::vector<std::pair<std::string_view, Handler>> handlers;
  void (*before_resolving)(ScopeBuilder&) = nullptr;
  void (*after_resolving)(ScopeBuilder&) = nullptr;
  bool locals_are_distinct =
      false;  // A local declaration makes a new variable, even if its scope has one of that name.
};

[[nodiscard]] ScopeRules c_scope_rules();
[[nodiscard]] ScopeRules go_scope_rules();
[[nodiscard]] ScopeRules java_scope_rules();
[[nodiscard]] ScopeRules javascript_scope_rules();
[[nodiscard]] ScopeRules python_scope_rules();
[[nodiscard]] ScopeRules rust_scope_rules();

/// How a name is declared.
struct Declaring {
  ScopeId scope;
  Spaces spaces = Space::value;
  Offset visible_from = 0;
  bool is_parameter = false;
  bool is_fixed = false;
  ScopeId written_in = ScopeId::none;  // Set if the declaration is hoisted out of the scope in which it stands.
};

class ScopeBuilder {
 public:
  explicit ScopeBuilder(Scopes& scopes) : tree(scopes.tree()), scopes_(scopes) {}

  void run();

  const Tree& tree;

  [[nodiscard]] const Scopes& scopes() const { return scopes_; }
  [[nodiscard]] Scope& operator[](ScopeId id) { return scopes_.scopes_[static_cast<std::size_t>(id)]; }
  [[nodiscard]] Variable& operator[](VariableId id) { return scopes_.variables_[static_cast<std::size_t>(id)]; }
  [[nodiscard]] std::span<Import> imports() { return scopes_.imports_; }
  [[nodiscard]] std::span<Occurrence> occurrences() { return scopes_.occurrences_; }

  /// Returns a node's text, or "" for no_node.
  [[nodiscard]] std::string_view text(NodeId id) const { return id == no_node ? "" : tree.text_of(tree[id]); }
  /// Returns the first child of this kind, or no_node.
  [[nodiscard]] NodeId child_of_kind(NodeId id, std::string_view kind) const;
  [[nodiscard]] bool has_token(NodeId id, std::string_view token) const;
  /// Returns the children, other than tokens, that have this field.
  [[nodiscard]] std::vector<NodeId> children(NodeId id, std::string_view field) const;

  /// Visits `root`, which may be no_node, and the children of each visited node for which `visit` returns true.
  template <typename Visit>
  void walk(NodeId root, const Visit& visit) const {
    for (NodeId id = root; root != no_node && id < tree[root].next;) id = visit(id) ? id + 1 : tree[id].next;
  }

  // Scopes. Functions that take a node accept no_node, and then do nothing.

  /// Returns the scope of the node whose handler is running, or of one of its ancestors.
  [[nodiscard]] ScopeId scope_of(NodeId id) const { return scopes_.scope_of_node_[id]; }
  /// Makes a scope that extends over `id`, but puts no node in it.
  ScopeId add_scope(NodeId id, Scope::Kind kind, ScopeId parent);
  /// Puts the node whose handler is running in a new scope.
  ScopeId open(NodeId id, Scope::Kind kind) { return scopes_.scope_of_node_[id] = add_scope(id, kind, scope_of(id)); }
  /// Puts a descendant of that node in `scope`.
  void place(NodeId id, ScopeId scope);
  /// Whether an earlier handler has made a scope for this very node.
  [[nodiscard]] bool has_own_scope(NodeId id) { return (*this)[scope_of(id)].node == id; }

  // Names. Those that settle a node make the pass skip it.

  /// Returns VariableId::none for no_node, and for a node that is no name.
  VariableId declare(NodeId name, const Declaring& how);
  /// Adds one more declaration of a variable.
  void declare_again(NodeId name, VariableId id);
  /// The reference is valid until the next name is added.
  Occurrence& refer(NodeId name, ScopeId scope, Spaces spaces);
  Occurrence& mention(Range range, NodeId holder, ScopeId scope, Spaces spaces);
  /// Mentions each word in `range` that is outside quotes and does not follow a dot.
  void mention_words(Range range, NodeId holder, ScopeId scope, Spaces spaces);
  void ignore(NodeId id);
  /// For a name after Python's `global` or `nonlocal`: adds a reference, and a variable in no namespace that records
  /// the statement.
  void redirect(NodeId name, ScopeId scope, bool is_global);
  /// Forbids renaming any variable that occurs in `range`.
  void fix_names_in(Range range) { fixed_ranges_.push_back(range); }

  /// Adds an import. `name` is the node that declares its variable, or no_node. Unless `respelling` is plain, the
  /// node's text need not be the name.
  void add_import(Import import, NodeId name, const Declaring& how,
                  Occurrence::Respelling respelling = Occurrence::Respelling::plain);
  void add_implicit_module(Path module) { scopes_.implicit_modules_.push_back(std::move(module)); }
  void note_loaded_module(NodeId call, std::string module) { scopes_.loaded_modules_[call] = std::move(module); }

 private:
  VariableId add_variable(std::string_view name, const Declaring& how);
  VariableId bind(NodeId node, std::string_view name, const Declaring& how);
  void resolve();

  Scopes& scopes_;
  bool locals_are_distinct_ = false;
  std::vector<bool> is_settled_;
  std::vector<Range> fixed_ranges_;
};

// Handlers that several languages share.

template <Spaces InSpaces>
void refer_to(ScopeBuilder& in, NodeId id) {
  in.refer(id, in.scope_of(id), InSpaces);
}

/// For a name such as Go's `nil`, which has a kind of node to itself and yet can be hidden by a variable.
inline void refer_to_predeclared(ScopeBuilder& in, NodeId id) {
  in.refer(id, in.scope_of(id), Space::value).is_fixed = true;
}

inline void ignore_names(ScopeBuilder& in, NodeId id) { in.ignore(id); }

inline void open_block(ScopeBuilder& in, NodeId id) {
  if (!in.has_own_scope(id)) in.open(id, Scope::Kind::block);
}

}  // namespace pleach::internal::codemod

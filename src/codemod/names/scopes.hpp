// The scopes of one file, the variables that they declare, and the variable that each name refers to.
//
// Resolution is lexical. There are no types, so what follows a dot is never resolved, and inherited members and other
// files are assumed to hide nothing. "Variable" here covers anything with a name: functions, types and imports too.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <limits>

#include "codemod/names/imported.hpp"
#include "codemod/syntax/tree.hpp"

namespace pleach::internal::codemod {

enum class ScopeId : std::uint32_t { file = 0, none = ~0U };
enum class VariableId : std::uint32_t { none = ~0U };

constexpr Offset end_of_text = std::numeric_limits<Offset>::max();

/// A set of namespaces. Two variables of one name in different namespaces do not hide each other.
using Spaces = std::uint8_t;

struct Space {
  static constexpr Spaces value = 1;
  static constexpr Spaces type = 2;
  static constexpr Spaces callable = 4;  // Java's methods and Rust's macros.
  static constexpr Spaces any = value | type | callable;
  /// For the `a` of Java's `a.b`, which is a type only if no enclosing scope has such a variable.
  static constexpr Spaces value_or_else_type = 8;
};

struct Scope {
  enum class Kind : std::uint8_t {
    module,     // The file, a Rust `mod` or a TypeScript namespace.
    members,    // The body of a class.
    signature,  // Holds the type parameters of a declaration.
    function,
    block,
    comprehension,
  };

  Kind kind;
  ScopeId parent;
  NodeId node;
  bool is_closed = false;              // Names from outside are not visible in it, as in a Rust `mod`.
  bool is_hidden_from_inner = false;   // The functions in it do not see its names, as in a Python class.
  bool forbids_hiding_parent = false;  // Declaring a name of the parent scope again is an error.
  bool has_variables = false;

  [[nodiscard]] bool is_local() const { return kind >= Kind::function; }
};

struct Variable {
  std::string_view name;
  ScopeId scope;
  Spaces spaces;
  Range visible = {0, end_of_text};
  Range gap = {};  // A part of `visible` in which it is not in scope after all.
  bool is_parameter = false;
  bool is_fixed = false;           // Renaming it would change the program's meaning, or cannot be written.
  bool stands_for_global = false;  // It is Python's `global x`, which sends a look-up to the file's scope.
  bool has_other_binding = false;  // Something other than an import of its first import's path binds it too.
  std::uint32_t references = 0;
  std::vector<std::uint32_t> imports = {};  // Indices into Scopes::imports().
  std::uint32_t first_occurrence = ~0U;
  VariableId namesake = VariableId::none;  // The previous variable of this name in this scope.
};

/// One place where a name is written.
struct Occurrence {
  enum class Role : std::uint8_t {
    declaration,
    reference,
    mention,  // A reference inside a string, a comment or a macro's tokens. No rule matches it.
  };

  /// How a new name `b` is written in place of the text `a`.
  enum class Respelling : std::uint8_t {
    plain,
    alias_after,   // `a as b`
    alias_before,  // `b a`, where `a` is the path of a Go import.
    exported,      // `b as a`
    tag,           // Plain, but only a capitalised name will do, as in JSX.
  };

  Range range;
  std::string_view name;
  NodeId node;  // The name's own node. For a mention, the leaf that holds it, or no_node in a comment.
  ScopeId scope;
  Spaces spaces;
  Role role;
  Respelling respelling = Respelling::plain;
  VariableId variable = VariableId::none;
  bool is_fixed = false;  // The variable cannot be renamed because of this occurrence.
  bool is_write = false;
  std::uint32_t next = ~0U;  // The index of the variable's next occurrence.
};

struct Import : Imported {
  NodeId statement = no_node;
  NodeId element = no_node;  // The part of `statement` that binds this name alone.
  ScopeId scope = ScopeId::file;
  VariableId variable = VariableId::none;
  bool is_conditional = false;  // It stands under an `if`, a `try`, an `#if` or an attribute.
  bool is_exported = false;
  bool is_require = false;
};

/// New names for some variables, which a look-up can assume.
struct NewNames {
  std::map<VariableId, std::string> of_variable;
  std::multimap<std::pair<ScopeId, std::string_view>, VariableId> in_scope;  // The same, by scope and new name.
};

class Scopes {
 public:
  /// Resolves the names of `tree`, which must outlive the result.
  explicit Scopes(const Tree& tree);

  [[nodiscard]] const Tree& tree() const { return *tree_; }
  [[nodiscard]] const Scope& operator[](ScopeId id) const { return scopes_[static_cast<std::size_t>(id)]; }
  [[nodiscard]] const Variable& operator[](VariableId id) const { return variables_[static_cast<std::size_t>(id)]; }
  [[nodiscard]] ScopeId scope_of(NodeId node) const { return scope_of_node_[node]; }

  // These two are in source order.
  [[nodiscard]] std::span<const Occurrence> occurrences() const { return occurrences_; }
  [[nodiscard]] std::span<const Import> imports() const { return imports_; }

  [[nodiscard]] std::vector<const Occurrence*> occurrences_of(VariableId id) const;
  /// Returns the first occurrence that declares the variable.
  [[nodiscard]] const Occurrence& declaration_of(VariableId id) const;
  /// Returns null for a node that is no such name, such as a member after a dot or an argument's label.
  [[nodiscard]] const Occurrence* occurrence_at(NodeId node) const;

  /// Returns the variable that `name` would refer to if it were written at offset `at` in `scope`.
  [[nodiscard]] VariableId find(std::string_view name, ScopeId scope, Offset at, Spaces spaces,
                                const NewNames* new_names = nullptr) const;
  /// Returns the variables of this name that `scope` itself declares.
  [[nodiscard]] std::vector<VariableId> declared_in(ScopeId scope, std::string_view name,
                                                    const NewNames* new_names = nullptr) const;

  /// Returns what an imported variable stands for, or null if it is not only that.
  [[nodiscard]] const Path* path_of(VariableId id) const;
  /// Returns the wildcard imports that may supply an undeclared name in `scope`.
  [[nodiscard]] std::vector<const Import*> wildcards_in(ScopeId scope, Spaces spaces) const;
  /// Whether the names of `module` need no import, as with Python's `builtins`.
  [[nodiscard]] bool is_implicit(const Path& module, Spaces spaces) const;
  /// Whether the name `head`, followed by `members`, stands for `path`.
  [[nodiscard]] bool denotes(const Occurrence& head, std::span<const std::string_view> members, const Path& path) const;
  /// For JavaScript's `require("m")`, outside an import, returns the module's name. Otherwise returns null.
  [[nodiscard]] const std::string* module_loaded_at(NodeId node) const;

 private:
  friend class ScopeBuilder;

  /// A name in a scope. `hash` is that of the name, so that a look-up through many scopes computes it once.
  struct Key {
    std::size_t hash;
    std::string_view name;
    ScopeId scope;

    bool operator==(const Key&) const = default;
  };
  struct KeyHash {
    std::size_t operator()(const Key& key) const { return key.hash + static_cast<std::size_t>(key.scope); }
  };

  [[nodiscard]] static Key key_of(ScopeId scope, std::string_view name) {
    return {std::hash<std::string_view>()(name), name, scope};
  }
  template <typename Visit>
  void for_each_declared(const Key& key, const NewNames* new_names, const Visit& visit) const;

  const Tree* tree_;
  std::vector<Scope> scopes_;
  std::vector<Variable> variables_;
  std::vector<Occurrence> occurrences_;
  std::vector<Import> imports_;
  std::vector<std::uint32_t> wildcards_;  // Indices into imports_.
  std::vector<Path> implicit_modules_;
  std::map<NodeId, std::string> loaded_modules_;
  std::vector<ScopeId> scope_of_node_;
  boost::unordered_flat_map<Key, VariableId, KeyHash> latest_;  // The last variable of each name in each scope.
};

/// Returns the `#ifndef` that guards a whole header of C or C++, or no_node.
[[nodiscard]] NodeId include_guard(const Tree& tree);

/// The scopes of a tree, which are worked out only if something asks for them.
class LazyScopes {
 public:
  explicit LazyScopes(const Tree& tree) : tree_(tree) {}

  [[nodiscard]] const Tree& tree() const { return tree_; }
  [[nodiscard]] const Scopes& get() const { return scopes_ ? *scopes_ : scopes_.emplace(tree_); }

 private:
  const Tree& tree_;
  mutable std::optional<Scopes> scopes_;
};

}  // namespace pleach::internal::codemod

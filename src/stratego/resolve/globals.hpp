// What the top-level names of a program stand for.
//
// Library code sees the whole library and nothing of the program. The program sees its own names, and the public names
// of the library modules that it imports. A name that starts with `@` is looked up as if from the library.
//
// A strategy of the library is parsed, and gets its Group, when its name is first looked up.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <deque>
#include <optional>
#include <set>

#include "runtime/signature.hpp"
#include "stratego/core/core.hpp"
#include "stratego/modules.hpp"

namespace pleach::internal::stratego::resolve {

using syntax::Kind;
using syntax::Node;

struct Arity {
  std::size_t strategies = 0;
  std::size_t terms = 0;

  bool operator==(const Arity&) const = default;

  /// Returns the numbers of strategy and term arguments of `node`, which is a definition or a call.
  [[nodiscard]] static Arity of(const Node& node);

  /// Returns, for example, "1 strategy and 2 terms".
  [[nodiscard]] std::string in_words() const;
};

/// All the definitions with one name and arity. They are tried in order, as the alternatives of one strategy.
struct Group {
  std::string_view name;
  Arity arity;
  const LibraryModule* home = nullptr;  // The library module that defines it, or null for the program's own.
  std::size_t position = 0;             // Of its first clause, among those of the library.
  bool is_visible = true;
  bool is_internal = false;
  std::vector<const Node*> clauses = {};
  std::vector<const Node*> modifiers = {};  // The definitions marked `extend` or `override`.
  std::optional<core::DefinitionId> id = {};
};

/// Returns a type as the checks at run time know it.
[[nodiscard]] Sort runtime_sort(const Node& type);

class Globals {
 public:
  /// Registers the constructors and overlays. The modules must outlive this object.
  Globals(const Modules& modules, Diagnostics& diagnostics);

  /// Registers the modules' strategies, and those that were `generated` for dynamic rules.
  void add_definitions(const std::vector<Node>& generated);

  [[nodiscard]] bool is_generated(const Node& definition) const { return generated_.contains(&definition); }

  /// Returns the visible strategies with this name, of all arities.
  [[nodiscard]] std::vector<Group*> strategies(std::string_view name, bool from_library) const;
  [[nodiscard]] std::deque<Group>& own_groups() { return own_groups_; }

  /// Returns the library's strategies that the program extends or overrides, in the library's order.
  [[nodiscard]] std::vector<Group*> modified_library_groups();

  [[nodiscard]] bool has_constructor(std::string_view name, std::size_t arity, bool from_library) const;
  [[nodiscard]] const syntax::Overlay* overlay(std::string_view name, std::size_t arity, bool from_library) const;
  [[nodiscard]] bool is_term_name(std::string_view name, std::size_t arity, bool from_library) const {
    return has_constructor(name, arity, from_library) || overlay(name, arity, from_library) != nullptr;
  }

  /// Returns the arities with which the name is a constructor or an overlay.
  [[nodiscard]] std::set<std::size_t> term_arities(std::string_view name, bool from_library) const;

  /// Returns the constructors of the program and of the library modules that it imports.
  [[nodiscard]] const std::shared_ptr<const Signature>& signature();

  [[nodiscard]] const Modules& modules() const { return modules_; }

  /// Returns the names of the visible strategies, some of them more than once.
  [[nodiscard]] std::vector<std::string_view> strategy_names(bool with_library) const;

  // The errors for names that were not found.

  /// Returns the error for `use`, which names no strategy. `locals` are the local strategies in scope, which may be
  /// suggested too.
  [[nodiscard]] Diagnostic unknown_strategy(const Node& use, Arity arity, std::vector<std::string_view> locals) const;
  /// Returns the error for a missing strategy that the program was asked to run. It suggests no strategy of the
  /// library, so that a missing `main` is not taken for a misspelt `min`.
  [[nodiscard]] Diagnostic unknown_entry(const std::string& name) const;
  [[nodiscard]] Diagnostic unknown_constructor(const Node& use, std::size_t arity) const;
  [[nodiscard]] Diagnostic unknown_sort(const Node& use);

 private:
  template <typename Value>
  using ByName = boost::unordered_flat_map<std::string_view, std::vector<Value>, std::hash<std::string_view>>;

  struct Declared {
    const syntax::Constructor* constructor;
    const LibraryModule* home;

    [[nodiscard]] bool is_visible(bool from_library = false) const {
      if (from_library) return home != nullptr;
      return home == nullptr || (home->is_imported && !constructor->is_internal);
    }
  };

  struct LibraryClause {
    const Node* definition;  // May be a stub. Null once the clause is in a group.
    const LibraryModule* home;
    std::size_t previous;  // The index of the last clause before it with the same name, or `no_clause`.
  };
  static constexpr std::size_t no_clause = ~std::size_t{0};

  void add_overlays();
  void list_library_clauses();
  void group_library_clause(std::size_t index) const;
  [[nodiscard]] const std::vector<Group*>& groups_named(std::string_view name) const;
  Group& own_group_for(const Node& definition);
  [[nodiscard]] Group* find_group(const Node& definition, bool in_library) const;
  void add_own(const Node& definition);
  void add_modifier(const Node& definition);
  [[nodiscard]] std::optional<Diagnostic> wrong_constructor_arity(const Node& use, std::size_t arity) const;
  [[nodiscard]] std::vector<std::string_view> term_names() const;
  [[nodiscard]] Diagnostic undefined(const Node& use, Arity arity,
                                     const std::vector<std::string_view>& candidates) const;

  const Modules& modules_;
  Diagnostics& diagnostics_;
  std::deque<Group> own_groups_;
  boost::unordered_flat_map<std::string_view, std::size_t, std::hash<std::string_view>> last_library_clause_;
  // A look-up may change these four.
  mutable std::vector<LibraryClause> library_clauses_;
  mutable std::deque<Node> parsed_stubs_;
  mutable std::deque<Group> library_groups_;
  mutable ByName<Group*> strategies_;
  ByName<Declared> constructors_;
  ByName<const syntax::Overlay*> overlays_;
  ByName<const Node*> externals_;
  std::set<const Node*> generated_;
  std::shared_ptr<const Signature> signature_;  // Made on first use.
};

}  // namespace pleach::internal::stratego::resolve

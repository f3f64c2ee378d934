// What each name in a program's syntax stands for: the basis of the type checker, the warnings and the editor's index.
//
// The resolver (resolve/) finds the same meanings, but only after dynamic rules are lifted, and it keeps none of the
// syntax. This pass follows its rules of scope, and reports nothing: a name that it cannot find has no meaning here,
// and the resolver reports it.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <deque>
#include <map>

#include "stratego/resolve/globals.hpp"

namespace pleach::internal::stratego::names {

using resolve::Arity;
using syntax::Kind;
using syntax::Node;

/// Users cannot write `%` in a name.
[[nodiscard]] inline bool is_generated(std::string_view name) { return name.find('%') != std::string_view::npos; }

struct Variable {
  std::uint32_t index;  // In Names::variables.
  std::string_view name;
  const Node* scope;  // The definition, lambda or `{...}` that it belongs to, or the term of an overlay.
  std::vector<const Node*> uses = {};
};

/// A strategy of one name and arity, with all its definitions.
struct Strategy {
  enum class Role : std::uint8_t { global, local, parameter, recursion };

  std::uint32_t index;  // In Names::strategies.
  Role role;
  std::string_view name;
  Arity arity;                          // That of a parameter is not known here; see parameters.hpp.
  const LibraryModule* home = nullptr;  // Set if it is the library's.
  const Node* scope = nullptr;          // Unless it is global: its `let`, its `rec`, or the definition that it is for.

  std::vector<const Node*> clauses = {};    // For a parameter or a `rec`, the node that names it.
  std::vector<const Node*> modifiers = {};  // The program's definitions that are marked `extend` or `override`.
  std::vector<const Node*> externals = {};  // The program's `external` lines.
  std::vector<const Node*> dynamic_heads = {};
  /// Of its type. The library's are read on demand, by Names::declarations_of().
  std::vector<const Node*> declarations = {};
  std::vector<const Node*> uses = {};
  std::vector<Strategy*> callees = {};  // The global strategies that a global strategy mentions.
  bool is_passed_partially = false;     // See Meaning::is_partial.
  bool is_resolved = false;             // Whether the names in its clauses have meanings.

  /// Whether its clauses are all that it runs.
  [[nodiscard]] bool is_plain() const { return !clauses.empty() && modifiers.empty() && dynamic_heads.empty(); }
};

/// The dynamic rules with one name, of any arity.
struct DynamicRule {
  bool is_defined = false;                     // False if only scopes and forks name it.
  std::vector<const Node*> mentions = {};      // Its heads, and its name in scopes and forks.
  std::vector<const Node*> derived_uses = {};  // Calls such as `bagof-R`.
};

struct Meaning {
  Variable* variable = nullptr;
  Strategy* strategy = nullptr;
  bool is_constructor = false;  // Or an overlay, in a term or as a congruence.
  bool is_partial = false;      // The name is a strategy argument that still takes arguments, like `map` in `f(map)`.
};

class Names {
 public:
  /// Resolves the program's own modules. They must outlive this object, unchanged. Throws Error if an overlay is
  /// recursive.
  explicit Names(const Modules& modules);
  Names(const Names&) = delete;

  [[nodiscard]] Meaning operator[](const Node& node) const {
    const auto found = meanings_.find(&node);
    return found == meanings_.end() ? Meaning() : found->second;
  }

  /// Gives meanings to the names in the clauses of a strategy of the library.
  void resolve_library(Strategy& strategy);

  [[nodiscard]] const std::vector<const Node*>& declarations_of(Strategy& strategy);

  /// Returns the global strategies with this name that the program can see.
  [[nodiscard]] std::vector<Strategy*> globals_named(std::string_view name, bool from_library = false);

  /// Whether `strategy` may get arguments from a call that does not name it: one of a parameter, or `call(...)`.
  [[nodiscard]] bool has_unseen_calls(const Strategy& strategy) const {
    return has_dynamic_calls || strategy.is_passed_partially;
  }

  [[nodiscard]] const Modules& modules() const { return globals_.modules(); }
  [[nodiscard]] const resolve::Globals& globals() const { return globals_; }

  /// The modules that are being checked: the program's own, or the one of the library that is the main file.
  [[nodiscard]] const std::vector<const syntax::Module*>& subjects() const { return subjects_; }

  std::deque<Variable> variables;
  std::deque<Strategy> strategies;
  std::vector<Strategy*> defined;  // The global strategies that subjects() define, in order.
  std::map<std::string_view, DynamicRule> dynamic_rules;
  std::vector<const Node*> unmatched_declarations;  // No strategy has their name and arity.
  std::vector<const Node*> unknown_calls;
  std::vector<std::pair<const Node*, std::size_t>> constructor_uses;  // With their arities.
  bool has_dynamic_calls = false;

 private:
  friend class Walker;

  /// A strategy argument that is the bare name of strategies or constructors with several arities.
  struct Overload {
    const Node* name;
    const Node* call;
    std::size_t position;
    std::vector<Strategy*> strategies;
    std::set<std::size_t> constructor_arities;
    Strategy* caller;
  };

  Strategy& add_strategy(Strategy::Role role, std::string_view name, Arity arity);
  Strategy& strategy_of(const resolve::Group& group);
  Strategy* find_global(std::string_view name, Arity arity, bool from_library = false);
  Strategy& own_global(const Node& head);
  void add_globals(const syntax::Module& module, bool is_library);
  void add_dynamic_rules(const Node& definition);
  void use(const Node& name, Strategy& strategy, Strategy* caller, bool is_partial = false);
  void use_constructor(const Node& name, std::size_t arity, bool is_partial = false);
  void choose_overloads();

  Diagnostics ignored_ = Diagnostics::ignoring();
  resolve::Globals globals_;
  std::vector<const syntax::Module*> subjects_;
  boost::unordered_flat_map<const Node*, Meaning> meanings_;
  boost::unordered_flat_map<const resolve::Group*, Strategy*> by_group_;
  std::multimap<std::string_view, Strategy*> without_group_;  // Dynamic rules and externals.
  std::vector<Overload> overloads_;
  std::deque<Node> made_;  // The variables of quotations and messages, and the library's declarations.
  std::set<const Strategy*> has_read_declarations_;
};

}  // namespace pleach::internal::stratego::names

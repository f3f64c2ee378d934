// Writes a scheduled grammar as one C++ header: the node types, a function for each rule, a function for each visit,
// and an `evaluate` for each entry point (WRAPPER).
#pragma once

#include "ag/cpp_names.hpp"
#include "ag/schedule.hpp"
#include "support/cpp_writer.hpp"

namespace pleach::internal::ag {

/// Returns the name of a production's struct, such as `Tree_Node`.
[[nodiscard]] std::string struct_name(const Grammar& grammar, const Production& production);

// These write the aliases for pointers to nodes, and then the node types; a user's `datablock` goes between the two.
// They throw Error for a type that C++ cannot express.
void emit_type_names(const Grammar& grammar, CppWriter& out);
void emit_nodes(const Grammar& grammar, CppWriter& out);

/// Generates a C++ function for each rule that some visit calls, with one overload for each combination of moved
/// arguments that is used.
class RuleFunctions {
 public:
  RuleFunctions(const Grammar& grammar, const Schedule& schedule);

  /// Records a call of the rule, and returns the function's name. `moved` says, for each of parameters_of(rule),
  /// whether it is passed as an rvalue.
  [[nodiscard]] std::string call(Index production, Index rule, std::vector<bool> moved);

  /// Returns the C++ type of a value. For a local with no declared type, that may be an alias of a deduced type.
  [[nodiscard]] const std::string& type_of(Index production, Index value) const { return types_[production][value]; }

  /// Whether `attribute` is a SELF attribute of `list` that is built backwards and reversed at the end, which avoids
  /// quadratic insertion at the front. That is possible only if no user-written rule reads or defines the attribute.
  [[nodiscard]] bool is_built_backwards(const Nonterminal& list, Index attribute) const;

  void emit(CppWriter& out) const;

 private:
  struct Function {
    std::string name;
    std::set<std::vector<bool>> forms;
  };

  void name_rules(Index production, Scope& scope);
  void emit_function(Index production, Index rule, const std::vector<bool>& moved, CppWriter& out) const;
  void emit_deduced_types(Index production, Index rule, CppWriter& out) const;

  const Grammar& grammar_;
  const Schedule& schedule_;
  std::vector<std::vector<Function>> functions_;  // Indexed by production and rule.
  std::vector<std::vector<std::string>> types_;   // Indexed by production and value.
};

/// Whether the generated visit functions use a cache. A grammar with INCREMENTAL has its visits generated in both
/// modes, so that evaluation without a cache has no overhead.
enum class Mode { plain, incremental };

/// Writes the visit functions, and for each entry point (WRAPPER) a function `enter` that makes the visit to the root.
void emit_visits(const Grammar& grammar, const Schedule& schedule, Mode mode, RuleFunctions& rules, CppWriter& out);

/// Returns the text of the header. `path` is the header's path, for its #line directives.
[[nodiscard]] std::string emit_header(const Grammar& grammar, const Schedule& schedule, const std::string& path);

}  // namespace pleach::internal::ag

// A scheduled grammar as one C++ header: its nodes, a function for each rule, a function for each visit, and an
// `evaluate` for each wrapper.
#pragma once

#include "ag/cpp_names.hpp"
#include "ag/schedule.hpp"
#include "support/cpp_writer.hpp"

namespace pleach::internal::ag {

/// `Tree_Node`.
[[nodiscard]] std::string struct_name(const Grammar& grammar, const Production& production);

// These throw Error for a type that C++ cannot express. A `datablock` comes between them.
void emit_type_names(const Grammar& grammar, CppWriter& out);
void emit_nodes(const Grammar& grammar, CppWriter& out);

/// The functions that rules become. Only those that a visit calls are written, in each form in which it calls them.
class RuleFunctions {
 public:
  RuleFunctions(const Grammar& grammar, const Schedule& schedule);

  /// The function's name. `moved` says for each of parameters_of(rule) whether it is passed as an rvalue.
  [[nodiscard]] std::string call(Index production, Index rule, std::vector<bool> moved);

  /// How C++ spells the type of a value, even of a local without a signature.
  [[nodiscard]] const std::string& type_of(Index production, Index value) const { return types_[production][value]; }

  /// A list's SELF attribute is built from its end, so it is kept backwards until the list is done, if no rule that
  /// was written can see it.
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
  std::vector<std::vector<Function>> functions_;  // By production and rule.
  std::vector<std::vector<std::string>> types_;   // By production and value.
};

/// A grammar with INCREMENTAL gets its visits twice, so that an evaluation without a cache pays nothing for it.
enum class Mode { plain, incremental };

/// The visits, and a function `enter` for each wrapper.
void emit_visits(const Grammar& grammar, const Schedule& schedule, Mode mode, RuleFunctions& rules, CppWriter& out);

/// `path` is where the header will be.
[[nodiscard]] std::string emit_header(const Grammar& grammar, const Schedule& schedule, const std::string& path);

}  // namespace pleach::internal::ag

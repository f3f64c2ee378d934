// Finds whether a name in a C or C++ file is a type, a variable or a function, as far as the file itself shows. Headers
// are not read.
#pragma once

#include <unordered_map>

#include "codemod/syntax/tree.hpp"

namespace pleach::internal::codemod {

enum class Meaning : std::uint8_t { unknown, type, variable, function };

class DeclaredNames {
 public:
  explicit DeclaredNames(const Tree& tree) : tree_(tree) {}

  /// Records the declaration, if the node is a name that is being declared. Nodes must be visited in source order.
  void visit(NodeId id);

  /// Returns what a name means according to the declarations in scope. Names must be looked up in source order.
  [[nodiscard]] Meaning declared(NodeId name);
  /// Like declared(), but for an undeclared name it guesses from how the whole file uses the name.
  [[nodiscard]] Meaning likely(NodeId name);

  [[nodiscard]] bool is_template_parameter(NodeId name);

 private:
  struct Declaration {
    Offset scope_end;
    Meaning meaning;
    bool is_template_parameter;
  };

  void declare(NodeId name, NodeId declaration, Meaning meaning);
  [[nodiscard]] Meaning shown_by_use(NodeId name) const;

  const Tree& tree_;
  /// The declarations of each name, with the innermost last.
  std::unordered_map<std::string_view, std::vector<Declaration>> in_scope_;
  /// For each name, whether the file's uses of it show it to be a type or a variable. Built on first use.
  std::optional<std::unordered_map<std::string_view, Meaning>> by_use_;
};

}  // namespace pleach::internal::codemod

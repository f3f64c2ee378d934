// What the names in a C or C++ file stand for, as far as the file itself shows. Its headers are not read.
#pragma once

#include <unordered_map>

#include "codemod/syntax/tree.hpp"

namespace pleach::internal::codemod {

enum class Meaning : std::uint8_t { unknown, type, variable, function };

class DeclaredNames {
 public:
  explicit DeclaredNames(const Tree& tree) : tree_(tree) {}

  /// Notes a name if the node declares one. Nodes must come in source order.
  void visit(NodeId id);

  /// By the declarations in scope at the latest node.
  [[nodiscard]] Meaning declared(NodeId name);
  /// Likewise, or else by how the rest of the file uses the name.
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
  std::unordered_map<std::string_view, std::vector<Declaration>> in_scope_;  // The innermost is last.
  std::optional<std::unordered_map<std::string_view, Meaning>> by_use_;      // Made when first needed.
};

}  // namespace pleach::internal::codemod

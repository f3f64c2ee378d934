#include "codemod/names/chains.hpp"

namespace pleach::internal::codemod {

bool is_member_access(const Kind& kind, const Language& language) {
  // Other grammars use the name `attribute` for something else.
  if (language.is_named("python")) return kind.name == "attribute" || kind.name == "dotted_name";
  return is_among(kind.name, {"member_expression", "nested_identifier", "nested_type_identifier", "field_access",
                              "scoped_identifier", "scoped_type_identifier", "selector_expression", "qualified_type"});
}

std::vector<NodeId> chain_at(const Tree& tree, NodeId id) {
  const bool is_call = is_java_call(tree.kind(id));
  const NodeId end = is_call ? tree.child(id, "name") + 1 : tree[id].next;
  std::vector<NodeId> leaves;
  for (NodeId each = is_call ? id + 1 : id; each < end; ++each) {
    const Kind& kind = tree.kind(each);
    if (kind.is(KindRow::is_name)) {
      leaves.push_back(each);
    } else if (!is_among(tree.token(each), {".", "::"}) && !is_member_access(kind, *tree.language)) {
      return {};
    }
  }
  return leaves;
}

}  // namespace pleach::internal::codemod

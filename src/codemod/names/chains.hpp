// A *chain* is a name with any members after it, such as `os.path.join` or `std::mem::swap`.
#pragma once

#include "codemod/syntax/tree.hpp"

namespace pleach::internal::codemod {

/// Whether nodes of this kind join a chain to its next member.
[[nodiscard]] bool is_member_access(const Kind& kind, const Language& language);

/// Whether a leaf of this kind can start a chain, unlike a member, a key or a label.
[[nodiscard]] inline bool may_be_reference(const Kind& kind) {
  return kind.is(KindRow::is_name) && is_among(kind.name, {"identifier", "type_identifier", "package_identifier"});
}

/// In Java, a method's name and the chain before it are children of the call, and form no node of their own.
[[nodiscard]] inline bool is_java_call(const Kind& kind) { return kind.name == "method_invocation"; }

/// Returns the leaves of the chain that node `id` is or, for a Java call, that it calls. Returns none if there is no
/// such chain.
[[nodiscard]] std::vector<NodeId> chain_at(const Tree& tree, NodeId id);

}  // namespace pleach::internal::codemod

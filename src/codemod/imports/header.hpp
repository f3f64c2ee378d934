// The *header* of a module: its opening, such as a docstring or a `package` line, and the imports above all other code.
#pragma once

#include "codemod/names/scopes.hpp"

namespace pleach::internal::codemod {

/// The groups into which imports are sorted, in order.
enum class ImportKind : std::uint8_t { first, standard, other, relative };

[[nodiscard]] ImportKind kind_of_import(const Imported& import, const Language& language);

/// Returns an import's statement, with any attributes.
[[nodiscard]] NodeId whole_statement(const Import& import, const Tree& tree);

struct Header {
  Header(const Scopes& scopes, ScopeId module);

  NodeId body;                    // The node whose children are the module's statements.
  std::optional<Offset> opening;  // The end of the opening, if there is one.
  std::vector<const Import*> imports;
  NodeId first_code = no_node;  // The first statement after the header.
};

}  // namespace pleach::internal::codemod

// Reads the library's modules without parsing their definitions, of which a program uses only a few.
//
// An outline is a module in which each definition is a *stub*: a `definition` node with no children, which has the
// name, `is_internal` if that applies, and the span of the whole text. Finding those takes no lexer, because of how the
// library is laid out: a section starts in the first column, and a definition on a line that is indented by two spaces.
// The declaration of a type is one such line, and an outline leaves it out.
//
// Invariant: parsing each stub gives the module that the parser makes of the file. tests/unit/library_test.cpp checks
// it.
#pragma once

#include "stratego/library.hpp"
#include "stratego/syntax/tree.hpp"

namespace pleach::internal::stratego {

[[nodiscard]] syntax::Module outline_of(const LibraryFile& file);

[[nodiscard]] inline bool is_stub(const syntax::Node& definition) { return definition.children.empty(); }

/// Returns the definition that `stub` stands for.
[[nodiscard]] syntax::Node parse_stub(const syntax::Node& stub);

/// Returns the declarations of types that a module of the library has for `name`, of all arities.
[[nodiscard]] std::vector<syntax::Node> parse_declarations(const syntax::Module& outline, std::string_view name);

}  // namespace pleach::internal::stratego

// The readers of the parts of a production, which parser.cpp puts together. Each throws Error.
#pragma once

#include "sdf/syntax/cursor.hpp"
#include "sdf/syntax/tree.hpp"

namespace pleach::internal::sdf::syntax {

// In symbols.cpp.

[[nodiscard]] bool starts_symbol(Cursor& in);
[[nodiscard]] Symbol read_symbol(Cursor& in);
/// Reads the right side of `-/-`.
[[nodiscard]] std::vector<Lookahead> read_lookaheads(Cursor& in);

// In templates.cpp.

/// A template is read in the first of these ways after which the module goes on properly.
enum class TemplateStyle : std::uint8_t {
  ordinary,
  without_escapes,  // `[\[A]\]` is a backslash, a placeholder and a backslash.
  doubled,          // `<<text>>` or `[[text]]`.
};

[[nodiscard]] std::vector<TemplatePart> read_template(Cursor& in, TemplateStyle style);

// In attributes.cpp.

/// Reads `{left, prefer}` into `attributes`, if that comes next.
void read_attributes(Cursor& in, Attributes& attributes);
/// Reads `left`, `right`, `assoc`, `non-assoc` or `non-nested`, if one comes next.
[[nodiscard]] Associativity read_associativity(Cursor& in);

}  // namespace pleach::internal::sdf::syntax

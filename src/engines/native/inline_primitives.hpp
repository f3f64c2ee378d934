// The primitives that have a fast path in the prelude.
#pragma once

#include <algorithm>
#include <array>
#include <string>

namespace pleach::internal::native {

/// Returns the name of the prelude's function through which generated code calls the primitive `name`.
[[nodiscard]] inline std::string primitive_caller(const std::string& name) {
  constexpr auto in_prelude = std::to_array<std::string_view>(
      {"add", "subtract", "multiply", "divide", "remainder", "greater", "annotate", "annotations_of", "children_of",
       "string_key", "is_integer", "is_string", "is_list", "is_literal"});
  return std::ranges::count(in_prelude, name) > 0 ? "inline_" + name : "primitive";
}

}  // namespace pleach::internal::native

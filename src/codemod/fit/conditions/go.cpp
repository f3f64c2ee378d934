// The conditions that go.toml names.
#include "codemod/fit/conditions/conditions.hpp"

namespace pleach::internal::codemod::conditions {
namespace {

bool has_named_type(const Candidate& it, Walk& walk) {
  return !is_among(walk.name(first_part(it.term, walk)),
                   {"slice_type", "array_type", "implicit_length_array_type", "map_type", "struct_type"});
}

/// Whether a type ends in a function type with no result. The `(x)` of the conversion `func()(x)` would be read as that
/// result.
bool is_open_type(const Candidate& it, Walk& walk) {
  for (Word type = it.term; walk.name(type).ends_with("_type") && walk.name(type) != "qualified_type";) {
    if (walk.name(type) == "function_type" && !has_field(type, "result", walk)) return true;
    const std::vector<Part> parts = walk.parts_of(type);
    if (parts.empty()) break;
    type = parts.back().term;
  }
  return false;
}

bool lends_arrow(const Candidate& it, Walk& walk) { return !as_string(first_part(it.parent, walk)); }

}  // namespace

Named for_go() {
  return {{"has_named_type", has_named_type}, {"is_open_type", is_open_type}, {"lends_arrow", lends_arrow}};
}

}  // namespace pleach::internal::codemod::conditions

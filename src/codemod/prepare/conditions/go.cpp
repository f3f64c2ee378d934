// The conditions that go.toml names.
#include "codemod/prepare/conditions/conditions.hpp"

namespace pleach::internal::codemod::conditions {
namespace {

bool has_named_type(const Candidate& it, ResultWalker& walker) {
  return !is_among(walker.name(first_part(it.term, walker)),
                   {"slice_type", "array_type", "implicit_length_array_type", "map_type", "struct_type"});
}

/// Whether a type ends in a function type with no result. The `(x)` of the conversion `func()(x)` would be read as that
/// result.
bool is_open_type(const Candidate& it, ResultWalker& walker) {
  for (Word type = it.term; walker.name(type).ends_with("_type") && walker.name(type) != "qualified_type";) {
    if (walker.name(type) == "function_type" && !has_field(type, "result", walker)) return true;
    const std::vector<Part> parts = walker.parts_of(type);
    if (parts.empty()) break;
    type = parts.back().term;
  }
  return false;
}

/// Whether the parent is a `chan` with no arrow. In `chan <-chan T`, such a `chan` would take the element type's arrow.
bool would_take_arrow(const Candidate& it, ResultWalker& walker) { return !as_string(first_part(it.parent, walker)); }

}  // namespace

Named for_go() {
  return {{"has_named_type", has_named_type}, {"is_open_type", is_open_type}, {"would_take_arrow", would_take_arrow}};
}

}  // namespace pleach::internal::codemod::conditions

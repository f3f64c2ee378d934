// Go.
#include "code/fit/conditions/conditions.hpp"

namespace pleach::code::conditions {
namespace {

bool has_named_type(const Candidate& it, Walk& walk) {
  return !is_among(walk.name(first_part(it.term, walk)),
                   {"slice_type", "array_type", "implicit_length_array_type", "map_type", "struct_type"});
}

std::string_view start_of_text(Word term, Walk& walk) {
  const Origin origin = walk.document().origin_of(term);
  const NodeId node = walk.source_node(term, origin);
  return node != no_node ? origin.tree->token(node + 1) : as_string(first_part(term, walk)).value_or("");
}

/// The arguments would be read as the results of a function, or the arrow as an operator.
bool is_open_type(const Candidate& it, Walk& walk) {
  if (walk.name(it.term) == "channel_type" && start_of_text(it.term, walk) == "<-") return true;
  for (Word type = it.term; walk.name(type).ends_with("_type") && walk.name(type) != "qualified_type";) {
    if (walk.name(type) == "function_type" && !has_field(type, "result", walk)) return true;
    const std::vector<Part> parts = walk.parts_of(type);
    if (parts.empty()) break;
    type = parts.back().term;
  }
  return false;
}

bool lends_arrow(const Candidate& it, Walk& walk) {
  return start_of_text(it.term, walk) == "<-" && !as_string(first_part(it.parent, walk));
}

}  // namespace

Named for_go() {
  return {{"has_named_type", has_named_type}, {"is_open_type", is_open_type}, {"lends_arrow", lends_arrow}};
}

}  // namespace pleach::code::conditions

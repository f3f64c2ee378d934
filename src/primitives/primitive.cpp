#include "primitives/primitive.hpp"

#include <algorithm>

namespace pleach::internal::primitives {

std::vector<std::span<const Primitive>> primitive_groups() {
  return {
      file_primitives(),   grammar_primitives(), list_primitives(),      literal_primitives(),  name_primitives(),
      number_primitives(), origin_primitives(),  process_primitives(),   rule_set_primitives(), sort_primitives(),
      stream_primitives(), string_primitives(),  structure_primitives(), table_primitives(),    term_primitives(),
      trace_primitives(),  watch_primitives(),
  };
}

const Primitive* find_primitive(std::string_view name) {
  for (const std::span<const Primitive> group : primitive_groups()) {
    const auto found = std::ranges::find(group, name, &Primitive::name);
    if (found != group.end()) return &*found;
  }
  return nullptr;
}

}  // namespace pleach::internal::primitives

#include "primitives/primitive.hpp"

#include <algorithm>

namespace pleach::primitives {

const Primitive* find_primitive(std::string_view name) {
  for (const std::span<const Primitive> group : {
           file_primitives(),
           list_primitives(),
           literal_primitives(),
           name_primitives(),
           number_primitives(),
           origin_primitives(),
           process_primitives(),
           rule_set_primitives(),
           sort_primitives(),
           stream_primitives(),
           string_primitives(),
           structure_primitives(),
           table_primitives(),
           term_primitives(),
           trace_primitives(),
           watch_primitives(),
       }) {
    const auto found = std::ranges::find(group, name, &Primitive::name);
    if (found != group.end()) return &*found;
  }
  return nullptr;
}

bool reaches_outside(const Primitive& primitive) {
  const auto has_it = [&](std::span<const Primitive> group) {
    return std::ranges::count(group, primitive.name, &Primitive::name) > 0;
  };
  return primitive.effects == Effects::some &&
         (has_it(file_primitives()) || has_it(process_primitives()) || has_it(stream_primitives()));
}

bool uses_files(const Primitive& primitive) {
  const std::string_view name = primitive.name;
  return name == "open_stream" || name == "open_replacement" || name == "read_input" ||
         (name != "is_terminal" && std::ranges::count(file_primitives(), name, &Primitive::name) > 0);
}

}  // namespace pleach::primitives

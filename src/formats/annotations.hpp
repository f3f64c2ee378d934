// Access to a term's annotations, for the printers of all formats.
#pragma once

#include "term/children.hpp"

namespace pleach::internal {

/// Returns the list of the annotations of `term`, which is empty if it has none.
[[nodiscard]] inline Word annotation_list(Word term) {
  return is_decorated(term) ? decoration_of(term).annotations : empty_list;
}

[[nodiscard]] inline bool is_annotated(Word term) { return is_cons(annotation_list(term)); }

}  // namespace pleach::internal

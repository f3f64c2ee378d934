// A term's annotations, as the writers of all formats look at them.
#pragma once

#include "term/children.hpp"

namespace pleach::internal {

/// Returns the empty list if the term has no annotations.
[[nodiscard]] inline Word annotation_list(Word term) {
  return is_decorated(term) ? decoration_of(term).annotations : empty_list;
}

[[nodiscard]] inline bool is_annotated(Word term) { return is_cons(annotation_list(term)); }

}  // namespace pleach::internal

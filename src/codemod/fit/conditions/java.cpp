// The conditions that java.toml names.
#include "codemod/fit/conditions/conditions.hpp"

namespace pleach::internal::codemod::conditions {
namespace {

bool is_in_reference_cast(const Candidate& it, Walk& walk) {
  return !is_among(walk.name(first_part(it.parent, walk)), {"integral_type", "floating_point_type", "boolean_type"});
}

bool follows_reference_cast(const Candidate& it, Walk& walk) {
  const bool is_prefix = as_string(first_part(it.term, walk)).has_value();
  return is_prefix && is_in_reference_cast(it, walk);
}

}  // namespace

Named for_java() {
  return {{"is_in_reference_cast", is_in_reference_cast}, {"follows_reference_cast", follows_reference_cast}};
}

}  // namespace pleach::internal::codemod::conditions

// The conditions that java.toml names.
#include "codemod/prepare/conditions/conditions.hpp"

namespace pleach::internal::codemod::conditions {
namespace {

bool is_in_reference_cast(const Candidate& it, ResultWalker& walker) {
  return !is_among(walker.name(first_part(it.parent, walker)),
                   {"integral_type", "floating_point_type", "boolean_type"});
}

bool follows_reference_cast(const Candidate& it, ResultWalker& walker) {
  const bool is_prefix = as_string(first_part(it.term, walker)).has_value();
  return is_prefix && is_in_reference_cast(it, walker);
}

}  // namespace

Named for_java() {
  return {{"is_in_reference_cast", is_in_reference_cast}, {"follows_reference_cast", follows_reference_cast}};
}

}  // namespace pleach::internal::codemod::conditions

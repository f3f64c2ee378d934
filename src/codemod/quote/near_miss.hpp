// Measures how near a term comes to matching a quotation. Unlike real matching, it goes on after a difference.
#pragma once

#include "codemod/quote/quotation.hpp"
#include "codemod/terms/document.hpp"

namespace pleach::internal::codemod {

struct NearMiss {
  double score = 0;  // It grows with the parts that match, and falls with those that do not.
  /// The first difference: the pattern's text there, and what the code has. `found` is no_term if it has nothing.
  std::string expected = {};
  Word found = detail::no_term;
  const Path* meaning = nullptr;  // Set if `expected` is a name that must stand for this.
};

/// `term` must not match `quotation`. Returns nothing if it has not even the right kind.
[[nodiscard]] std::optional<NearMiss> near_miss(const Quotation& quotation, Word term, const Document& document);

}  // namespace pleach::internal::codemod

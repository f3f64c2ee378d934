// Building a quotation: a term each of whose nodes knows the text that it is to be printed from.
#pragma once

#include <functional>

#include "codemod/quote/quotation.hpp"
#include "codemod/terms/document.hpp"

namespace pleach::internal::codemod {

/// A quotation at one place where it is built.
struct Template {
  const Quotation* quotation;
  std::vector<std::vector<Partner>> partners;  // For each reading. Empty if no left side goes with it.
};

struct Filling {
  Word redex;                      // The term that the result is likely to replace.
  Word run;                        // If the left side is several neighbours: those, as a list.
  std::span<const Word> values;    // Of the variables.
  std::span<const ListId> groups;  // What the groups of the left side matched.
  std::function<std::string(Word)> text_of;
};

/// Gives a reference, or no_term if a value is of a sort that cannot stand in its place.
[[nodiscard]] Word build(const Template& built, const Filling& filling, Document& document);

/// Throws Error if the quotation can only be matched.
void check_buildable(const Quotation& quotation);

}  // namespace pleach::internal::codemod

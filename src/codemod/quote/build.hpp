// Builds the term of a quotation. Each new node gets an origin that points to its text in the quotation, for the
// printer.
#pragma once

#include <functional>

#include "codemod/quote/quotation.hpp"
#include "codemod/terms/document.hpp"

namespace pleach::internal::codemod {

/// A quotation as it is used at one place in the rules.
struct Template {
  const Quotation* quotation;
  /// For each of Quotation::readings, which lists of the rule's left side supply the layout of its lists (see
  /// pair_groups). Empty if the left side has no quotation with such lists.
  std::vector<std::vector<LayoutSource>> layout_sources;
};

struct BuildInputs {
  Word redex;                      // The current term, which the result will probably replace.
  Word run;                        // If the left side matched some adjacent elements of a list, those elements.
  std::span<const Word> values;    // The value of each of the quotation's variables.
  std::span<const ListId> groups;  // For each of the left side's Reading::groups, the file's list that it matched.
  std::function<std::string(Word)> text_of;
};

/// Returns an owned reference to the built term. Returns no_term, and records why in `document`, if a variable's value
/// cannot stand in its place (see sorts.hpp).
[[nodiscard]] Word build(const Template& built, const BuildInputs& inputs, Document& document);

/// Throws Error if the quotation has a wildcard or a narrowed variable, which cannot be built.
void check_buildable(const Quotation& quotation);

}  // namespace pleach::internal::codemod

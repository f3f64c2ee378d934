// Matching a quotation against a term.
//
// Stratego's own patterns cannot say `$before..., x, $after...`, and would not see through the list that a rule has put
// in the place of one element. So they test only a quotation's outline, and what passes comes here.
#pragma once

#include "codemod/quote/quotation.hpp"
#include "codemod/terms/document.hpp"

namespace pleach::internal::codemod {

struct Solution {
  std::vector<std::uint32_t> choices = {};  // The lengths that were chosen for sequences, from which to go on.
  std::vector<Term> values = {};            // Of the variables. A window's are followed by what is before and after it.
  std::vector<ListId> groups = {};          // The list in the file that each group of the quotation matched.
  Word first = empty_list;                  // The term that it matched, or the ends of the window.
  Word last = empty_list;
  std::optional<Term> run = {};  // What a window matched, as a list.
};

/// The first solution or, given the choices of one, the next. As a window, it matches any stretch of a list.
[[nodiscard]] std::optional<Solution> match(const Quotation& quotation, Word term, const Document& document,
                                            bool is_window, const std::vector<std::uint32_t>* after = nullptr);

/// Throws Error if the quotation can only be built.
void check_matchable(const Quotation& quotation);

/// Whether two terms are the same code. A name is the same name in any role.
[[nodiscard]] bool is_same_code(Word left, Word right, const Document& document);

}  // namespace pleach::internal::codemod

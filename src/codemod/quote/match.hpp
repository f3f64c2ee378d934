// Matches a quotation against a term.
//
// Stratego's patterns cannot express `$before..., x, $after...`, and do not flatten a list that a rule has put in the
// place of one element. So the generated Stratego tests only the quotation's root constructor, and then calls this
// matcher.
#pragma once

#include "codemod/quote/quotation.hpp"
#include "codemod/terms/document.hpp"

namespace pleach::internal::codemod {

struct Solution {
  std::vector<std::uint32_t> choices = {};  // The length chosen at each choice point, from which a search can resume.
  std::vector<Term> values = {};    // The value of each variable. For a window, the lists before and after it follow.
  std::vector<ListId> groups = {};  // For each group of the quotation, the list of the file that it matched.
  Word first = empty_list;          // The matched term, or the first of the matched elements.
  Word last = empty_list;
  std::optional<Term> run = {};  // For a window, the list of matched elements.
};

/// Returns the first solution or, if `after` holds the choices of a solution, the next one. With `is_window`, the
/// quotation may match any run of adjacent elements of a list.
[[nodiscard]] std::optional<Solution> match(const Quotation& quotation, Word term, const Document& document,
                                            bool is_window, const std::vector<std::uint32_t>* after = nullptr);

/// Throws Error if a variable is only a part of a macro's argument, which cannot be matched.
void check_matchable(const Quotation& quotation);

/// Whether two terms are the same code, ignoring layout. Two names are compared by their text, even if one is a type
/// and the other a variable.
[[nodiscard]] bool is_same_code(Word left, Word right, const Document& document);

}  // namespace pleach::internal::codemod

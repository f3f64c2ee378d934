// Matches a quotation against a term.
//
// Stratego's patterns cannot express `$before..., x, $after...`, and do not flatten a list that a rule has put in the
// place of one element. So the generated Stratego tests only the quotation's root constructor, and then calls this
// matcher.
//
// Unless the quotation is exact, the match is *loose*: it may leave out modifiers and the like (omissions.hpp), a
// string matches by its value, and parentheses that only group do not count.
#pragma once

#include "codemod/quote/omissions.hpp"
#include "codemod/quote/quotation.hpp"
#include "codemod/terms/document.hpp"

namespace pleach::internal::codemod {

struct Solution {
  /// The length chosen at each point where the matcher can backtrack. The next search resumes from these.
  std::vector<std::uint32_t> choices = {};
  /// The value of each variable. If only part of a list matched, the elements before and after that part follow, as two
  /// lists.
  std::vector<Term> values = {};
  std::vector<ListId> groups = {};  // For each of Reading::groups, the list of the file that it matched.
  Word first = empty_list;          // The matched term, or the first of the matched elements.
  Word last = empty_list;
  std::optional<Term> run = {};  // If match() was given `is_window`, the list of matched elements.
  bool is_loose = false;         // Whether the code differs from the pattern in more than layout.
  /// If the match is loose, each matched node of a kind from which parts can be left out, in preorder.
  std::vector<Omission> omissions = {};
};

/// Matches `quotation` against `term`. Returns the first solution or, if `after` is the `choices` of a solution, the
/// next one. With `is_window`, the quotation may match any run of adjacent elements of a list.
[[nodiscard]] std::optional<Solution> match(const Quotation& quotation, Word term, const Document& document,
                                            bool is_window, const std::vector<std::uint32_t>* after = nullptr);

/// Throws Error if a variable is only a part of a macro's argument, which cannot be matched.
void check_matchable(const Quotation& quotation);

/// Whether `part`, a piece of `reading`, matches `term` when it is taken by itself.
[[nodiscard]] bool matches_part(const Quotation& quotation, const Reading& reading, const Piece& part, Word term,
                                const Document& document);

}  // namespace pleach::internal::codemod

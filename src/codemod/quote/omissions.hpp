// A pattern may leave out modifiers, decorators, return types and the like (Table::omissible). They match anyway, and
// are carried over into the rule's result.
#pragma once

#include <functional>

#include "codemod/quote/quotation.hpp"
#include "codemod/terms/document.hpp"

namespace pleach::internal::codemod {

/// A node that a pattern has matched, with the children that the pattern does not mention.
struct Omission {
  struct Part {
    std::size_t slot;
    Word term;  // A child of the node, so it lives as long as the node does.
  };

  Term node;
  std::vector<Part> parts = {};
  bool has_bound_modifiers = false;  // A variable such as `$m...` holds some, whose layout should stay.
  bool is_abstract = false;          // The pattern has left out an `abstract` that is part of the node's kind.
};

/// Returns the position of a modifier among `rule.parts`, or no_index if `name`, a kind or a token, is none of them.
[[nodiscard]] std::uint32_t modifier_rank(const Table::Omissible& rule, std::string_view name);
/// Whether `kind` is `plain` with the modifier `abstract`, for which TypeScript's grammar has kinds of its own.
[[nodiscard]] bool is_abstract_form(const Kind& kind, const Kind& plain);
/// Returns the kind of a node, or the text of a token.
[[nodiscard]] std::string_view part_name(Word term, const Document& document);

/// Returns the arguments of `omission.node` as the pattern `piece` should see them: without what it leaves out, which
/// is added to `omission`, and with modifiers in the pattern's order. `fits` tries a part of the pattern on a modifier.
[[nodiscard]] std::vector<Term> arguments_for_pattern(const Reading& reading, const Piece& piece, Omission& omission,
                                                      const std::function<bool(const Piece&, Word)>& fits,
                                                      const Document& document);

struct CarriedOver {
  Term result;
  std::string loss;  // If not empty, says what the result has no place for.
};

/// Puts the omitted parts into `result`, which is to replace `redex`. Each goes to the new node that has most of its
/// old node's content. They are not needed if the old node is kept whole, or deleted.
[[nodiscard]] CarriedOver carry_over(std::span<const Omission> omissions, Word redex, Word result, Document& document);

}  // namespace pleach::internal::codemod

// Generates small constructor instances of a pattern, as candidates for a counterexample.
#pragma once

#include "trs/analysis/signature.hpp"

namespace pleach::internal::trs::analysis {

class Examples {
 public:
  /// Set `allows_variables` if the input of `reduce` may contain variables. A variable is then used for any sort that
  /// has no constructor term.
  Examples(const Signature& signature, bool allows_variables, Fuel& fuel);

  /// Tries up to `most` instances of `pattern`, simplest first, and returns the first that `is_wanted` accepts. The
  /// root of `pattern` must be a symbol.
  std::optional<FlatTerm> find(FlatView pattern, std::size_t most, const std::function<bool(FlatView)>& is_wanted);

 private:
  bool grow(SortId sort, SymbolId constructor);

  const Signature& signature_;
  bool allows_variables_;
  Fuel& fuel_;
  std::vector<std::vector<FlatTerm>> samples_;  // Sample terms, indexed by sort.
};

}  // namespace pleach::internal::trs::analysis

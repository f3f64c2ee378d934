// Small instances of a pattern, made of constructors, on which to try a conjecture.
#pragma once

#include "trs/analysis/signature.hpp"

namespace pleach::internal::trs::analysis {

class Examples {
 public:
  /// `allows_variables` where the input of `reduce` may hold them. They then stand in when a sort has no term.
  Examples(const Signature& signature, bool allows_variables, Effort& effort);

  /// The first of up to `most` instances, simplest first, that `is_wanted` accepts. `pattern` starts with a symbol.
  std::optional<FlatTerm> find(FlatView pattern, std::size_t most, const std::function<bool(FlatView)>& is_wanted);

 private:
  bool grow(SortId sort, SymbolId constructor);

  const Signature& signature_;
  bool allows_variables_;
  Effort& effort_;
  std::vector<std::vector<FlatTerm>> samples_;  // By sort.
};

}  // namespace pleach::internal::trs::analysis

// The many-sorted signature of a system: which symbols are functions, the constructors of each sort, and the sort of
// each argument.
//
// REC declares all of this. For Tram and ARI it is guessed, so there the signature may guide the choice of example
// terms, but must never be used in a proof.
#pragma once

#include "trs/analysis/terms.hpp"
#include "trs/spec.hpp"

namespace pleach::internal::trs::analysis {

using SortId = std::uint32_t;

struct Signature {
  static constexpr SortId unknown = 0;  // A sort with no constructors.

  struct Operation {
    bool is_function = false;
    SortId result = unknown;
    std::vector<SortId> arguments = {};
  };

  std::vector<Operation> operations;  // Indexed by symbol.
  // Indexed by sort: one node for each constructor. A single integer node stands for all of Tram's literals.
  std::vector<FlatTerm> constructors = {FlatTerm()};
  SortId data = unknown;

  [[nodiscard]] SortId sort_of(const FlatNode& node) const {
    return is_symbol(node) ? operations[node.value].result : is_variable(node) ? unknown : data;
  }
};

[[nodiscard]] Signature signature_of(const Spec& spec);

}  // namespace pleach::internal::trs::analysis

// Which symbols are functions, which constructors belong together, and what stands in each argument.
//
// REC declares all that. For Tram and ARI it is a guess, so it may choose examples but never proves anything.
#pragma once

#include "trs/analysis/terms.hpp"
#include "trs/spec.hpp"

namespace pleach::internal::trs::analysis {

using SortId = std::uint32_t;

struct Signature {
  static constexpr SortId unknown = 0;  // It has no constructors.

  struct Operation {
    bool is_function = false;
    SortId result = unknown;
    std::vector<SortId> arguments = {};
  };

  std::vector<Operation> operations;                  // By symbol.
  std::vector<FlatTerm> constructors = {FlatTerm()};  // By sort, a node for each. A datum stands for all data.
  SortId data = unknown;

  [[nodiscard]] SortId sort_of(const FlatNode& node) const {
    return is_symbol(node) ? operations[node.value].result : is_variable(node) ? unknown : data;
  }
};

[[nodiscard]] Signature signature_of(const Spec& spec);

}  // namespace pleach::internal::trs::analysis

// The parts of the verifier. Each throws a Violation, which verify() turns into a report.
#pragma once

#include "ir/analysis.hpp"
#include "ir/text/text.hpp"

namespace pleach::internal::ir {

struct Violation {
  FunctionId function;
  std::optional<Position> position;  // Absent if the function as a whole is at fault.
  std::string problem;
};

/// Checks each instruction and exit on its own: ids, numbers of operands, and targets. The other checks rely on that.
void verify_form(const Module& module);

/// What checking a function needs to know about the others.
struct FunctionSummary {
  bool may_fail = false;
  std::uint32_t captures = 0;  // How many captured values a closure of the function must hold.
};

using FunctionSummaries = IdVector<FunctionId, FunctionSummary>;

[[nodiscard]] FunctionSummaries summarise_functions(const Module& module);

/// Checks that each use of a variable fits its definition.
void verify_data_flow(const Module& module, FunctionId id, const Flow& flow, const FunctionSummaries& summaries);

/// Checks the reference counting of a function that has passed the other checks.
void verify_ownership(const Module& module, FunctionId id, const Flow& flow);

}  // namespace pleach::internal::ir

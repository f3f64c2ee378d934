// Writes the statements that one production runs in one visit.
//
// Each value has a place: a parameter, a field, a variable, or a member of a frame or of a child's result. The emitter
// counts the remaining reads of each place, so that the last read can move from it or overwrite it. A starred attribute
// is therefore updated in place, because the schedule runs its other readers before the rule that overwrites it.
#pragma once

#include "ag/signatures.hpp"

namespace pleach::internal::ag {

struct StageId {
  Index protocol;
  Index plan;
  Index visit;
};

/// Whether a list production's code for one visit ends with a tail call of that same visit on the rest of the list, so
/// that it can become a loop.
[[nodiscard]] bool is_loop(const Signatures& signatures, StageId id);

/// Writes the statements of one production for one visit. They end with a `return` or, in a loop, by setting the
/// parameters for the next iteration.
void emit_stage(const Signatures& signatures, StageId id, RuleFunctions& rules, CppWriter& out);

}  // namespace pleach::internal::ag

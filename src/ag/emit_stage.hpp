// Writes the statements that one production runs in one visit.
//
// Each value has a place: a parameter, a field, a variable, or a member of a frame or of a child's result. The emitter
// counts the remaining reads of each place, so that the last read can move from it or overwrite it. A starred attribute
// therefore stays in its cell, because the schedule puts the cell's other readers before its consumer.
#pragma once

#include "ag/signatures.hpp"

namespace pleach::internal::ag {

struct StageId {
  Index protocol;
  Index plan;
  Index visit;
};

/// Whether the stage ends with a tail call of the same visit on the rest of its list, so that it can become a loop.
[[nodiscard]] bool is_loop(const Signatures& signatures, StageId id);

/// Writes the stage's statements. They end with a `return` or, in a loop, by setting the parameters for the next
/// iteration.
void emit_stage(const Signatures& signatures, StageId id, RuleFunctions& rules, CppWriter& out);

}  // namespace pleach::internal::ag

// The IR as text, for `pleach compile --emit-ir`, for tests, and for the verifier's reports.
//
// The text depends only on the IR. Nothing reads it back. Malformed IR is printed too, with `?` for an id that is out
// of range, since that is when one most needs to see it.
#pragma once

#include <string>

#include "ir/ir.hpp"

namespace pleach::internal::ir {

/// Returns the text of the ground terms, tables and loops that the module's functions use, and then of the functions.
[[nodiscard]] std::string to_text(const Module& module);

[[nodiscard]] std::string to_text(const Module& module, FunctionId function);

/// Where an instruction stands. The index after a block's last instruction is that of its exit.
struct Position {
  BlockId block;
  std::size_t index;
};

/// Returns the text of the one instruction or exit at `position`, without indentation.
[[nodiscard]] std::string to_text(const Module& module, FunctionId function, Position position);

// The names that the text uses: `v3`, `b1` and `@plus`.
[[nodiscard]] std::string name_of(Var var);
[[nodiscard]] std::string name_of(BlockId block);
[[nodiscard]] std::string name_of(const Module& module, FunctionId function);

}  // namespace pleach::internal::ir

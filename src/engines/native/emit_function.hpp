// The body of one IR function as C++.
//
// Branches become nested `if` statements. A block that several paths reach, or that would nest too deeply for a
// compiler, gets a label; only the variables that cross such a label are declared early.
#pragma once

#include "engines/native/names.hpp"
#include "ir/ir.hpp"
#include "support/cpp_writer.hpp"

namespace pleach::internal::native {

/// Writes the statements of a function. The caller declares `m`, the parameters `x0`, `x1`, ..., the loop's `result`,
/// `hole` and `deferred`, and the jump_label() of each member of the loop.
void emit_body(const ir::Module& module, const ir::Function& function, bool quote_rules, Names& names, CppWriter& out);

[[nodiscard]] std::string jump_label(const ir::Function& function, const Names& names);

}  // namespace pleach::internal::native

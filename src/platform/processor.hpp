// The kind of processor that pleach runs on.
#pragma once

#include <string>

namespace pleach::internal {

/// Returns the name of the instruction set, such as "x86_64" or "aarch64".
[[nodiscard]] std::string processor_architecture();

/// Whether this is one of the Intel processors whose microcode makes a jump slow if it touches a 32-byte boundary.
[[nodiscard]] bool has_jump_erratum();

}  // namespace pleach::internal

// The input and the result of a Stratego program, in any format, including the text of the program's own grammar.
#pragma once

#include "formats/term_format.hpp"
#include "runtime/context.hpp"

namespace pleach::internal::primitives {

/// With no `format`, the input is in the program's grammar if it has one, and otherwise its extension decides. Call it
/// during a run. Throws Error.
[[nodiscard]] Term read_program_input(std::optional<Format> format, const Source& source, Context& context,
                                      WithOrigins origins);

/// As write_term(). `poll` is called during long work, and may throw.
void write_program_output(Format format, Word term, Context& context, Output& output,
                          const std::function<void()>& poll);

}  // namespace pleach::internal::primitives

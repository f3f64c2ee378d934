// Turns the quotations of a program that has a grammar into plain Stratego, so they cost nothing at run time.
//
//   |[ 2 * $e ]|              becomes   Mul(Int("2"), e)
//   |[ f($a, $rest...) ]|     becomes   Call("f", [a | rest])
//
// A sequence variable elsewhere in a list pattern becomes a search, which tries the next length whenever the rest of
// the rule fails.
#pragma once

#include "stratego/modules.hpp"

namespace pleach::internal::stratego::grammars {

/// Does nothing unless the program has a grammar of its own. Reports mistakes, and goes on after them.
void expand_quotations(Modules& modules, Diagnostics& diagnostics);

}  // namespace pleach::internal::stratego::grammars

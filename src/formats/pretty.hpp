// ATerm text for people: what fits on the rest of a line stays there, and all else gets a line for each child.
//
// Indentation stops growing at a fixed depth, below which lines are simply filled. So time and output are linear in
// the term, however deep. Only a single token can make a line too long.
#pragma once

#include "formats/output.hpp"
#include "term/symbols.hpp"

namespace pleach::internal {

constexpr std::size_t pretty_width = 100;

/// With no final newline.
void write_pretty(Word term, const SymbolTable& symbols, Output& output);

}  // namespace pleach::internal

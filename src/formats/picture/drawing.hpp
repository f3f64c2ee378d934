// A term drawn as a tree, with a shared subterm drawn wherever it stands. Annotations hang from a node of their own.
//
// These write no final newline. Past the limit they throw Error, having written nothing.
#pragma once

#include "formats/output.hpp"
#include "term/symbols.hpp"

namespace pleach::internal {

constexpr std::size_t max_drawn_nodes = 100'000;

/// For Graphviz to lay out.
void write_dot(Word term, const SymbolTable& symbols, Output& output);

/// Laid out here, in linear time.
void write_svg(Word term, const SymbolTable& symbols, Output& output);

}  // namespace pleach::internal

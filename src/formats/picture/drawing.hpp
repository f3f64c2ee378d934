// Draws a term as a tree. A shared subterm is drawn once for each occurrence, and a term's annotations hang from an
// extra child node.
//
// Neither function writes a final newline. If the tree has more than `max_drawn_nodes` nodes, they throw Error before
// writing anything.
#pragma once

#include "formats/output.hpp"
#include "term/symbols.hpp"

namespace pleach::internal {

constexpr std::size_t max_drawn_nodes = 100'000;

/// Writes the tree in Graphviz's language, which leaves the layout to Graphviz.
void write_dot(Word term, const SymbolTable& symbols, Output& output);

/// Lays the tree out, in linear time, and writes it as SVG.
void write_svg(Word term, const SymbolTable& symbols, Output& output);

}  // namespace pleach::internal

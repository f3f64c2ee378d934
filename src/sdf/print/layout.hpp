// Lays out a tree by the templates of its productions.
//
// A child's later lines start in the column where the child began. An empty child takes its line with it if it is alone
// there. Otherwise it and the blanks around it become one space, or nothing at an end of the line.
#pragma once

#include "sdf/print/token_writer.hpp"

namespace pleach::internal::sdf {

/// Gives the text for a node that is not to be laid out, given the indentation of the line that it will start on.
using Verbatim = std::function<std::optional<std::string>(NodeId, std::uint32_t indentation)>;

/// Writes `node`, which must have no ambiguity. If it is a list, `piece` says how to separate it.
void lay_out(const Tree& tree, NodeId node, const Grammar& grammar, TokenWriter& writer,
             const Piece& piece = {Piece::Kind::child}, const Verbatim& verbatim = {});

/// The piece that prints child number `child` of `parent`.
[[nodiscard]] const Piece& piece_for(const Production& parent, std::uint32_t child);

}  // namespace pleach::internal::sdf

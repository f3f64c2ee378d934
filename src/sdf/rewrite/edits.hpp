// Finds the edits that turn a text into that of a changed tree, and that touch nothing else.
//
// The old and the new tree are walked together. Where both have one production, its literals and layout stay. Lists are
// aligned by where their elements came from. Anything else is replaced by text from the templates, in which each old
// node keeps its own text.
#pragma once

#include "sdf/print/comments.hpp"

namespace pleach::internal::sdf {

struct TextEdit {
  Extent old;
  std::string text;
};

struct Change {
  const Tree& old;
  const Tree& changed;  // Its forest and its text start with those of `old`.
  /// For a new node, the old one that its term has the origin of.
  boost::unordered_flat_map<NodeId, NodeId> models = {};
};

/// The edits are in order, and do not overlap. A comment is lost only with a list element that is deleted.
[[nodiscard]] std::vector<TextEdit> edits_for(const Change& change, Parser& parser, const Limits& limits);

/// The part `extent` of `text`, with `edits` made. They must lie within it.
[[nodiscard]] std::string edited(std::string_view text, Extent extent, std::span<const TextEdit> edits);

}  // namespace pleach::internal::sdf

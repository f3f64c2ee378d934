// The name at a cursor, and where it is used.
//
// An index covers one program, and a file may be in several: one for each main module that imports it and, for a
// grammar, the Stratego programs that take their constructors from it. Names of different indexes are the same if they
// share an occurrence.
#pragma once

#include "cli/lsp/analysis.hpp"

namespace pleach::internal::lsp {

/// A place in an open document that is in a front end's language.
struct Cursor {
  const Document& document;
  std::size_t offset;
};

/// Whether `offset` is in `span` or at its end.
[[nodiscard]] inline bool touches(const Span& span, std::size_t offset) {
  return span.offset <= offset && offset <= std::size_t{span.offset} + span.length;
}

struct NameAtCursor {
  Program::Ptr program;
  Analysis::Index index;
  Span span = {};
  std::set<NameId> names = {};  // One piece of text may stand for several. Empty if no name is there.
};

[[nodiscard]] NameAtCursor name_at(Analysis& analysis, Places& places, const Cursor& cursor);

struct Uses {
  using Key = std::pair<std::string, std::uint32_t>;  // A path and an offset.

  std::map<Key, NameIndex::Occurrence> occurrences = {};             // Their `name` has no meaning here.
  std::vector<std::pair<Program::Ptr, NameIndex::Name>> names = {};  // What each program makes of the name.
};

/// Finds the occurrences of a name in all programs of the workspace that have it.
[[nodiscard]] Uses uses_of(Analysis& analysis, Places& places, const NameAtCursor& start);

}  // namespace pleach::internal::lsp

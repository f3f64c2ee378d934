#include "cli/lsp/uses.hpp"

#include "cli/lsp/library_copy.hpp"

namespace pleach::internal::lsp {

NameAtCursor name_at(Analysis& analysis, Places& places, const Cursor& cursor) {
  NameAtCursor result{analysis.indexed_program(cursor.document)};
  result.index = analysis.index_of(result.program);
  // Between two names the cursor is on the second, and of nested ones on the innermost.
  const auto rank = [&](const Span& span) {
    return std::pair(span.offset + span.length == cursor.offset, span.length);
  };
  for (const NameIndex::Occurrence& each : result.index->occurrences) {
    if (!touches(each.span, cursor.offset) || places.path(each.span) != cursor.document.path()) continue;
    if (!result.span.file || rank(each.span) < rank(result.span)) {
      result.span = each.span;
      result.names.clear();
    }
    if (each.span.offset == result.span.offset && each.span.length == result.span.length)
      result.names.insert(each.name);
  }
  return result;
}

Uses uses_of(Analysis& analysis, Places& places, const NameAtCursor& start) {
  Uses uses;
  std::map<Program::Ptr, std::set<NameId>> found;
  const auto add = [&](const Program::Ptr& program, const NameIndex& index, const std::set<NameId>& names) {
    found[program].insert(names.begin(), names.end());
    for (const NameId each : names) uses.names.emplace_back(program, index.names[each]);
    for (const NameIndex::Occurrence& each : index.occurrences) {
      if (!names.contains(each.name)) continue;
      NameIndex::Occurrence& kept =
          uses.occurrences.try_emplace({places.path(each.span), each.span.offset}, each).first->second;
      if (each.definition.file) kept.definition = each.definition;
    }
  };
  add(start.program, *start.index, start.names);

  std::set<std::string> searched_files;
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (const auto& [key, occurrence] : uses.occurrences) {
      const std::string& path = key.first;
      if (front_end_for(path) == nullptr || is_library_copy(path) || !searched_files.insert(path).second) continue;
      for (const Program::Ptr& each : analysis.workspace.programs_with(path)) found[each];
    }
    for (const auto& [program, known] : found) {
      const Analysis::Index index = analysis.index_of(program);
      std::set<NameId> further;
      for (const NameIndex::Occurrence& each : index->occurrences) {
        if (known.contains(each.name)) continue;
        const std::string& path = places.path(each.span);
        if (!path.empty() && uses.occurrences.contains({path, each.span.offset})) further.insert(each.name);
      }
      if (further.empty()) continue;
      add(program, *index, further);
      has_grown = true;
    }
  }
  return uses;
}

}  // namespace pleach::internal::lsp

#include "cli/lsp/features.hpp"

namespace pleach::internal::lsp {
namespace {

/// A block of code in Markdown. Its fence is longer than any run of backticks in the code.
std::string code_block(std::string_view language, const std::string& code) {
  std::string fence = "```";
  while (code.find(fence) != std::string::npos) fence += '`';
  return formatted("{}{}\n{}\n{}", fence, language, code, fence);
}

/// The occurrences of the name at the cursor in its own program, each once, in the order of the files' texts.
std::map<Uses::Key, const NameIndex::Occurrence*> own_occurrences(const NameAtCursor& found, Places& places) {
  std::map<Uses::Key, const NameIndex::Occurrence*> result;
  for (const NameIndex::Occurrence& each : found.index->occurrences) {
    if (!found.names.contains(each.name)) continue;
    const NameIndex::Occurrence*& kept = result[{places.path(each.span), each.span.offset}];
    if (kept == nullptr || each.definition.file) kept = &each;
  }
  return result;
}

void add_location(Json& list, const Span& span, Places& places) {
  if (Json location = places.location(span); !location.is_null()) list.push_back(std::move(location));
}

}  // namespace

Json definition(Analysis& analysis, const Cursor& cursor) {
  Places places = analysis.places();
  const NameAtCursor found = name_at(analysis, places, cursor);
  Json list;
  for (const auto& [key, each] : own_occurrences(found, places)) {
    if (each->definition.file) add_location(list, each->span, places);
  }
  return list;
}

Json references(Analysis& analysis, const Cursor& cursor, bool includes_declarations) {
  Places places = analysis.places();
  const NameAtCursor found = name_at(analysis, places, cursor);
  if (found.names.empty()) return nullptr;
  Json list = Json::array();
  for (const auto& [key, each] : uses_of(analysis, places, found).occurrences) {
    if (includes_declarations || !each.definition.file) add_location(list, each.span, places);
  }
  return list;
}

Json document_highlight(Analysis& analysis, const Cursor& cursor) {
  Places places = analysis.places();
  const NameAtCursor found = name_at(analysis, places, cursor);
  Json list;
  for (const auto& [key, each] : own_occurrences(found, places)) {
    if (key.first == cursor.document.path()) list.push_back({{"range", places.range(each->span)}});
  }
  return list;
}

Json hover(Analysis& analysis, const Cursor& cursor) {
  Places places = analysis.places();
  const NameAtCursor found = name_at(analysis, places, cursor);
  if (found.names.empty()) return nullptr;
  const bool is_markdown = analysis.client.can.markdown_in_hover;
  std::vector<std::string> paragraphs;
  for (const NameId id : found.names) {
    const NameIndex::Name& name = found.index->names[id];
    const std::string& code = name.declaration.empty() ? name.text : name.declaration;
    paragraphs.push_back(is_markdown ? code_block(found.program->front_end->language_ids[0], code) : code);
    if (!name.documentation.empty()) paragraphs.push_back(name.documentation);
  }
  return {{"contents", {{"kind", is_markdown ? "markdown" : "plaintext"}, {"value", joined(paragraphs, "\n\n")}}},
          {"range", places.range(found.span)}};
}

}  // namespace pleach::internal::lsp

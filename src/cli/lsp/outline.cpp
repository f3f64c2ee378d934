#include "cli/lsp/features.hpp"

namespace pleach::internal::lsp {
namespace {

/// The SymbolKind of LSP. These are all in the first version of the protocol, which every client knows.
int symbol_kind(NameIndex::Kind kind) {
  switch (kind) {
    case NameIndex::Kind::module: return 2;
    case NameIndex::Kind::sort: return 5;
    case NameIndex::Kind::rule: return 6;
    case NameIndex::Kind::attribute: return 7;
    case NameIndex::Kind::field: return 8;
    case NameIndex::Kind::constructor: return 9;
    case NameIndex::Kind::function: return 12;
    case NameIndex::Kind::variable: break;
  }
  return 13;
}

struct OutlineEntry {
  const NameIndex::Name* name;
  Span selection;
  Span whole;

  [[nodiscard]] std::uint32_t end() const { return whole.offset + whole.length; }
  [[nodiscard]] bool encloses(const OutlineEntry& later) const {
    return later.end() <= end() && later.whole.length < whole.length;
  }
};

/// The definitions in a document other than of variables, each before those within it.
std::vector<OutlineEntry> outline_entries(const NameIndex& index, const Document& document, Places& places) {
  std::vector<OutlineEntry> entries;
  for (const auto& [id, span, whole] : index.occurrences) {
    const NameIndex::Name& name = index.names[id];
    if (!whole.file || name.kind == NameIndex::Kind::variable || trimmed(name.text).empty() ||
        places.path(span) != document.path())
      continue;
    // LSP requires a symbol's range to contain its name.
    const std::uint32_t begin = std::min(span.offset, whole.offset);
    const std::uint32_t end = std::max(span.offset + span.length, whole.offset + whole.length);
    entries.push_back({&name, span, {span.file, begin, end - begin}});
  }
  const auto order = [](const OutlineEntry& each) {
    return std::tuple(each.whole.offset, ~each.whole.length, each.selection.offset);
  };
  std::ranges::stable_sort(entries, {}, order);
  const auto is_same = [&](const OutlineEntry& a, const OutlineEntry& b) { return order(a) == order(b); };
  entries.erase(std::unique(entries.begin(), entries.end(), is_same), entries.end());
  return entries;
}

}  // namespace

Json document_symbol(Analysis& analysis, const Document& document) {
  constexpr std::size_t max_depth = 32;  // What lies deeper is shown at this depth.
  Places places = analysis.places();
  const Analysis::Index index = analysis.index_of(analysis.indexed_program(document));
  Json top = Json::array();
  // The entries that enclose the current one, with their symbols. Only the innermost gets further children, so the
  // pointers stay valid.
  std::vector<std::pair<OutlineEntry, Json*>> open;
  for (const OutlineEntry& entry : outline_entries(*index, document, places)) {
    while (!open.empty() && (open.size() == max_depth || !open.back().first.encloses(entry))) open.pop_back();
    Json symbol = {{"name", entry.name->text}, {"kind", symbol_kind(entry.name->kind)}};
    Json* siblings = &top;
    if (analysis.client.can.nested_symbols) {
      const std::string& declaration = entry.name->declaration;
      if (!declaration.empty()) symbol["detail"] = declaration.substr(0, declaration.find('\n'));
      symbol["range"] = places.range(entry.whole);
      symbol["selectionRange"] = places.range(entry.selection);
      if (!open.empty()) siblings = &(*open.back().second)["children"];
    } else {
      symbol["location"] = places.location(entry.whole);
      if (!open.empty()) symbol["containerName"] = open.back().first.name->text;
    }
    siblings->push_back(std::move(symbol));
    open.emplace_back(entry, &siblings->back());
  }
  return top;
}

}  // namespace pleach::internal::lsp

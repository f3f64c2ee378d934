#include "cli/lsp/features.hpp"

namespace pleach::internal::lsp {
namespace {

constexpr int keyword_item = 14;

/// The CompletionItemKind of LSP.
int item_kind(NameIndex::Kind kind) {
  switch (kind) {
    case NameIndex::Kind::rule: return 2;
    case NameIndex::Kind::function: return 3;
    case NameIndex::Kind::constructor: return 4;
    case NameIndex::Kind::field: return 5;
    case NameIndex::Kind::sort: return 7;
    case NameIndex::Kind::module: return 9;
    case NameIndex::Kind::attribute: return 10;
    case NameIndex::Kind::variable: break;
  }
  return 6;
}

/// Whether `name` has the letters of `typed` in order, in either case. No editor's own filter accepts more than that.
bool has_letters_of(std::string_view name, std::string_view typed) {
  const std::string lower = lower_case(name);
  std::size_t next = 0;
  for (const char c : lower_case(typed)) {
    if ((next = lower.find(c, next)) == std::string::npos) return false;
    ++next;
  }
  return true;
}

class Completer {
 public:
  Completer(Analysis& analysis, const Cursor& cursor)
      : cursor_(cursor),
        text_(cursor.document.source->text),
        places_(analysis.places()),
        is_markdown_(analysis.client.can.markdown_in_completion),
        program_(analysis.indexed_program(cursor.document)),
        index_(analysis.index_of(program_)) {
    std::size_t start = cursor.offset;
    while (start > 0 && is_in_name(text_[start - 1])) --start;
    typed_ = {cursor.document.source, static_cast<std::uint32_t>(start),
              static_cast<std::uint32_t>(cursor.offset - start)};
  }

  Json run() && {
    add_names();
    for (const std::string& each : nonempty_parts(program_->front_end->keywords, ' ')) {
      add(each, keyword_item, Rank::keyword);
      known_words_.insert(each);
    }
    add_words_of_unparsed_text();
    return {{"isIncomplete", false}, {"items", std::move(items_)}};
  }

 private:
  /// The order of the list.
  enum class Rank : std::uint8_t { local, own, keyword, library };

  [[nodiscard]] bool is_in_name(char c) const { return program_->front_end->is_in_name(c); }
  [[nodiscard]] bool is_in_document(const Span& span) { return places_.path(span) == cursor_.document.path(); }

  /// Returns the new item, or null if it is not wanted.
  Json* add(const std::string& label, int kind, Rank rank, const std::string& detail = {}) {
    if (!has_letters_of(label, typed_.text()) || !offered_.emplace(label, detail).second) return nullptr;
    // An editor may not know that a name can have a hyphen, so the edit says what it replaces.
    items_.push_back({{"label", label},
                      {"kind", kind},
                      {"sortText", formatted("{}{}", static_cast<int>(rank), label)},
                      {"textEdit", places_.text_edit({typed_, label})}});
    if (!detail.empty()) items_.back()["detail"] = detail;
    return &items_.back();
  }

  void add_names() {
    // The word that is being typed may be a name in the index, and only because it is being typed.
    IdVector<NameId, std::uint8_t> is_here(index_->names.size());
    IdVector<NameId, std::uint8_t> is_elsewhere(index_->names.size());
    for (const NameIndex::Occurrence& each : index_->occurrences)
      (touches(each.span, cursor_.offset) && is_in_document(each.span) ? is_here : is_elsewhere)[each.name] = 1;
    for (const NameId id : index_->names.ids()) {
      const NameIndex::Name& name = index_->names[id];
      const bool is_local = name.scope.file != nullptr;
      if (is_here[id] > is_elsewhere[id]) continue;
      if (is_local && !(touches(name.scope, cursor_.offset) && is_in_document(name.scope))) continue;
      known_words_.insert(name.text);
      const Rank rank = is_local ? Rank::local : name.why_fixed.empty() ? Rank::own : Rank::library;
      Json* item = add(name.text, item_kind(name.kind), rank, name.declaration);
      if (item == nullptr || name.documentation.empty()) continue;
      (*item)["documentation"] =
          is_markdown_ ? Json{{"kind", "markdown"}, {"value", name.documentation}} : Json(name.documentation);
    }
  }

  /// A definition that is being typed seldom parses, so the index may lack its variables. They are among the words from
  /// the last thing that the index knows, or from the start of the paragraph, up to the cursor.
  void add_words_of_unparsed_text() {
    std::size_t start = 0;
    for (const NameIndex::Occurrence& each : index_->occurrences) {
      if (each.span.offset >= typed_.offset || !is_in_document(each.span)) continue;
      start = std::max<std::size_t>(start, each.span.offset + each.span.length);
    }
    std::vector<std::string> words;
    bool is_line_blank = false;
    bool in_string = false;
    for (std::size_t at = start; at < typed_.offset;) {
      std::size_t end = at;
      while (end < typed_.offset && is_in_name(text_[end])) ++end;
      if (end > at && is_letter(text_[at]) && !in_string) words.emplace_back(text_.substr(at, end - at));
      const bool ends_line = is_line_break(text_[at]) && !text_.substr(at).starts_with("\r\n");
      if (ends_line && is_line_blank) words.clear();
      is_line_blank = ends_line || (is_line_blank && is_space(text_[at]));
      in_string = !ends_line && in_string != (text_[at] == '"');
      const std::string_view comment = program_->front_end->comment_mark;
      at = !in_string && text_.substr(at).starts_with(comment) ? end_of_line(text_, at) : std::max(end, at + 1);
    }
    for (const std::string& each : words) {
      if (!known_words_.contains(each)) add(each, item_kind(NameIndex::Kind::variable), Rank::local);
    }
  }

  const Cursor& cursor_;
  std::string_view text_;
  Places places_;
  bool is_markdown_;
  Program::Ptr program_;
  Analysis::Index index_;
  Span typed_;  // The part of a name that is before the cursor.
  std::set<std::string> known_words_;
  std::set<std::pair<std::string, std::string>> offered_;
  Json items_ = Json::array();
};

}  // namespace

Json completion(Analysis& analysis, const Cursor& cursor) { return Completer(analysis, cursor).run(); }

}  // namespace pleach::internal::lsp

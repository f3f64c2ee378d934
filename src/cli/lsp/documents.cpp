#include "cli/lsp/documents.hpp"

#include "cli/lsp/paths.hpp"
#include "sdf/grammar/modules.hpp"

namespace pleach::internal::lsp {

void Document::change(const Json::array_t& changes, Encoding encoding) {
  std::string text = std::string(utf8_byte_order_mark.substr(0, source->mark_size)) + source->text;
  for (const Json& each : changes) {
    const std::string& inserted = string_at(each, {"text"});
    const Json& range = lookup(each, {"range"});
    if (range.is_null()) {
      text = inserted;
      continue;
    }
    const LineTable table(text, encoding);
    const std::size_t begin = table.offset_of(lookup(range, {"start"}));
    const std::size_t end = table.offset_of(lookup(range, {"end"}));
    if (end < begin) throw RequestError(ErrorCode::invalid_params, "a range cannot end before it starts");
    text.replace(begin, end - begin, inserted);
  }
  source = make_source(path(), std::move(text));
}

void Documents::open(Document document) {
  const std::string path = document.path();
  by_path_.insert_or_assign(path, std::move(document));
}

Document* Documents::with_uri(const std::string& uri) {
  const std::optional<std::string> file = path_of_uri(uri);
  for (auto& [path, document] : by_path_) {
    if (path == file || document.uri == uri) return &document;
  }
  return nullptr;
}

const Document* Documents::at_path(const std::string& path) const {
  const auto found = by_path_.find(path);
  return found == by_path_.end() ? nullptr : &found->second;
}

std::vector<Source> Documents::sources() const {
  std::vector<Source> all;
  for (const auto& [path, document] : by_path_) all.push_back(document.source);
  return all;
}

Source Documents::read(const std::string& path) const {
  const Document* document = at_path(path);
  return document != nullptr ? document->source : sdf::read_if_present(path);
}

}  // namespace pleach::internal::lsp

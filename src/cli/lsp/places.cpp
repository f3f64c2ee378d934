#include "cli/lsp/places.hpp"

#include <algorithm>

#include "cli/lsp/library_copy.hpp"
#include "cli/lsp/paths.hpp"

namespace pleach::internal::lsp {

Places::File& Places::file_of(const Source& source) {
  const auto [found, is_new] = files_.try_emplace(source);
  File& file = found->second;
  if (is_new && source) {
    const bool is_on_disk = source->path.starts_with('/');
    file.path = is_on_disk ? absolute_path(source->path) : path_of_copy(*source);
    file.needs_copy = !is_on_disk && !file.path.empty();
  }
  return file;
}

const std::string& Places::path(const Span& span) { return file_of(span.file).path; }

std::string Places::uri(const std::string& path) const {
  const Document* document = documents_.at_path(path);
  return document != nullptr ? document->uri : uri_of_path(path);
}

Json Places::range(const Span& span) {
  File& file = file_of(span.file);
  if (!file.lines) {
    // An editor hides the byte order mark of a file that it reads, so one counts only if the editor has sent it.
    const Document* document = documents_.at_path(file.path);
    file.lines.emplace(span.file->text, client_.encoding, document != nullptr && document->source->mark_size > 0);
  }
  return file.lines->range(span.offset, std::size_t{span.offset} + span.length);
}

Json Places::location(const Span& span) {
  File& file = file_of(span.file);
  if (file.path.empty() || (file.needs_copy && !write_copy(file.path, *span.file))) return nullptr;
  file.needs_copy = false;
  return {{"uri", uri(file.path)}, {"range", range(span)}};
}

Json Places::text_edit(const Replacement& edit) { return {{"range", range(edit.span)}, {"newText", edit.text}}; }

Json Places::workspace_edit(const std::vector<Replacement>& edits) {
  std::map<std::string, Json> by_path;
  for (const Replacement& each : edits) by_path[path(each.span)].push_back(text_edit(each));
  Json changes = client_.versioned_edits ? Json::array() : Json::object();
  for (auto& [file, list] : by_path) {
    if (!client_.versioned_edits) {
      changes[uri(file)] = std::move(list);
      continue;
    }
    const Document* document = documents_.at_path(file);
    const Json version = document != nullptr ? Json(document->version) : Json();
    changes.push_back({{"textDocument", {{"uri", uri(file)}, {"version", version}}}, {"edits", std::move(list)}});
  }
  return {{client_.versioned_edits ? "documentChanges" : "changes", std::move(changes)}};
}

std::optional<Replacement> difference(const Source& old, std::string_view text) {
  const std::string_view before = old->text;
  if (before == text) return std::nullopt;
  // A position can be neither within a character nor within a CRLF.
  const auto is_position = [](std::string_view whole, std::size_t at) {
    return at == 0 || at == whole.size() || (!is_continuation_byte(whole[at]) && whole.substr(at - 1, 2) != "\r\n");
  };
  auto same_start = static_cast<std::size_t>(std::ranges::mismatch(before, text).in1 - before.begin());
  while (!is_position(before, same_start) || !is_position(text, same_start)) --same_start;
  const std::size_t rest = std::min(before.size(), text.size()) - same_start;
  std::size_t same_end = 0;
  while (same_end < rest && before[before.size() - 1 - same_end] == text[text.size() - 1 - same_end]) ++same_end;
  while (!is_position(before, before.size() - same_end) || !is_position(text, text.size() - same_end)) --same_end;

  const std::string_view inserted = text.substr(same_start, text.size() - same_start - same_end);
  if (inserted.find(substitute_byte) != std::string_view::npos)
    throw RequestError(ErrorCode::request_failed, "the text has bytes that are not UTF-8, which the edit would lose");
  const auto length = static_cast<std::uint32_t>(before.size() - same_start - same_end);
  return Replacement{{old, static_cast<std::uint32_t>(same_start), length}, std::string(inserted)};
}

}  // namespace pleach::internal::lsp

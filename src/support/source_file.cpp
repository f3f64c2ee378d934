#include "support/source_file.hpp"

#include <mutex>

#include "support/diagnostic.hpp"

namespace pleach::internal {

/// The line and column at every `spacing`th byte of a file. Most files never need it, so it is built on first use.
struct PositionIndex {
  static constexpr std::size_t spacing = 256;

  std::once_flag is_built;
  std::vector<Position> positions;
};

namespace {

constexpr Position start_of_text{.line = 1, .column = 1, .line_offset = 0};

/// The position at offset `to`, given the position at offset `from`.
Position advanced(Position position, const std::string& text, std::size_t from, std::size_t to) {
  for (std::size_t i = from; i < to; ++i) {
    if (text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n')) {
      position = {.line = position.line + 1, .column = 1, .line_offset = i + 1};
    } else if (!is_continuation_byte(text[i])) {
      ++position.column;
    }
  }
  return position;
}

}  // namespace

Position position_of(const Span& span) {
  constexpr std::size_t spacing = PositionIndex::spacing;
  const std::string& text = span.file->text;
  if (!span.file->position_index) return advanced(start_of_text, text, 0, span.offset);
  std::vector<Position>& positions = span.file->position_index->positions;
  std::call_once(span.file->position_index->is_built, [&] {
    positions = {start_of_text};
    for (std::size_t at = spacing; at <= text.size(); at += spacing) {
      positions.push_back(advanced(positions.back(), text, at - spacing, at));
    }
  });
  return advanced(positions[span.offset / spacing], text, span.offset - span.offset % spacing, span.offset);
}

std::string place_of(const Span& span) {
  const Position position = position_of(span);
  return formatted("{}:{}:{}", span.file->path, position.line, position.column);
}

bool has_extension(std::string_view path, std::string_view extension) { return lower_case(path).ends_with(extension); }

Source make_source(std::string path, std::string text) {
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    throw Error(error(Code::encoding, {}, "`{}` is saved as UTF-16", path).help("save it as UTF-8"));
  }
  const std::size_t mark_size = text.starts_with(utf8_byte_order_mark) ? utf8_byte_order_mark.size() : 0;
  text.erase(0, mark_size);
  return std::make_shared<const SourceFile>(
      SourceFile{std::move(path), std::move(text), std::make_shared<PositionIndex>(), mark_size});
}

void refuse_if_empty(const Source& source, std::string_view what) {
  if (trimmed(source->text).empty())
    throw Error(error(Code::syntax, {}, "expected {}, but `{}` is empty", what, source->path));
}

}  // namespace pleach::internal

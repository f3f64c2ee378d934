#include "support/source_file.hpp"

#include <mutex>

#include "support/diagnostic.hpp"

namespace pleach::internal {

/// The position at every so many bytes. Most files never need one, so they are found on first use.
struct Milestones {
  static constexpr std::size_t spacing = 256;

  std::once_flag are_found;
  std::vector<Position> positions;
};

namespace {

constexpr Position start_of_text{.line = 1, .column = 1, .line_offset = 0};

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
  constexpr std::size_t spacing = Milestones::spacing;
  const std::string& text = span.file->text;
  if (!span.file->milestones) return advanced(start_of_text, text, 0, span.offset);
  std::vector<Position>& positions = span.file->milestones->positions;
  std::call_once(span.file->milestones->are_found, [&] {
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
  if (constexpr std::string_view mark = "\xef\xbb\xbf"; text.starts_with(mark)) text.erase(0, mark.size());
  return std::make_shared<const SourceFile>(
      SourceFile{std::move(path), std::move(text), std::make_shared<Milestones>()});
}

void refuse_if_empty(const Source& source, std::string_view what) {
  if (trimmed(source->text).empty())
    throw Error(error(Code::syntax, {}, "expected {}, but `{}` is empty", what, source->path));
}

}  // namespace pleach::internal

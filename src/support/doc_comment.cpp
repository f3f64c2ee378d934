#include "support/doc_comment.hpp"

#include <algorithm>
#include <optional>

namespace pleach::internal {
namespace {

/// Returns the text above the line of `offset`, without its last line break, if only blanks precede `offset` there.
std::optional<std::string_view> text_above(std::string_view text, std::size_t offset) {
  while (offset > 0 && (text[offset - 1] == ' ' || text[offset - 1] == '\t')) --offset;
  if (offset == 0) return std::string_view();
  if (!is_line_break(text[offset - 1])) return std::nullopt;
  return text.substr(0, offset - (text.substr(0, offset).ends_with("\r\n") ? 2 : 1));
}

/// Removes from `line` any `mark`s at its start, as in `///` or ` * `, and one blank after them.
std::string without_marks(std::string_view line, char mark) {
  line = trimmed(line);
  line.remove_prefix(std::min(line.find_first_not_of(mark), line.size()));
  return std::string(line.substr(line.starts_with(' ') ? 1 : 0));
}

}  // namespace

std::string doc_comment(const Span& definition, const CommentMarks& marks) {
  const std::string_view text = definition.file->text;
  std::vector<std::string> lines;
  for (std::optional<std::string_view> above = text_above(text, definition.offset); above && !above->empty();) {
    const std::size_t start = above->find_last_of("\r\n") + 1;
    const std::string_view line = trimmed(above->substr(start));
    const auto mark = std::ranges::find_if(marks.line, [&](std::string_view each) { return line.starts_with(each); });
    if (mark != marks.line.end()) {
      lines.push_back(without_marks(line, mark->back()));
      above = text_above(text, start);
      continue;
    }
    if (!lines.empty() || marks.close.empty() || !line.ends_with(marks.close)) break;
    const std::string_view before_close = above->substr(0, above->rfind(marks.close));
    const std::size_t open = before_close.rfind(marks.open);
    if (open == std::string_view::npos || !text_above(text, open)) break;
    for (std::size_t at = open + marks.open.size(); at < before_close.size();) {
      const std::size_t end = end_of_line(before_close, at);
      lines.push_back(without_marks(before_close.substr(at, end - at), '*'));
      at = end + (before_close.substr(end).starts_with("\r\n") ? 2 : 1);
    }
    return std::string(trimmed(joined(lines, "\n")));
  }
  std::ranges::reverse(lines);
  return std::string(trimmed(joined(lines, "\n")));
}

}  // namespace pleach::internal

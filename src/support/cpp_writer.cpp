#include "support/cpp_writer.hpp"

#include <algorithm>
#include <utility>

namespace pleach::internal {
namespace {

bool is_printable(char c) { return c >= ' ' && c <= '~'; }

}  // namespace

std::string identifier_part(std::string_view name) {
  std::string result(name.substr(0, 40));
  for (char& c : result) {
    if (!is_letter(c) && !is_digit(c)) c = '_';
  }
  return result;
}

std::string comment_text(std::string_view text) {
  constexpr std::size_t longest = 100;
  std::string result;
  for (const char c : text) {
    if (result.size() == longest) return result + " ...";
    if (c != ' ' && c != '\t' && c != '\n' && c != '\r') {
      result += is_printable(c) ? c : '.';
    } else if (!result.ends_with(' ')) {
      result += ' ';
    }
  }
  while (result.ends_with(' ')) result.pop_back();
  // A final backslash, or its trigraph (which ends in `/`), would continue the comment on the next line.
  return result.ends_with('\\') || result.ends_with('/') ? result + " ." : result;
}

std::string string_literal(std::string_view bytes) {
  std::string result = "\"";
  for (const char c : bytes) {
    if (c == '"' || c == '\\' || c == '?') result += '\\';
    if (c == '\n') {
      result += "\\n";
    } else if (is_printable(c)) {
      result += c;
    } else {
      result += formatted("\\{:03o}", static_cast<unsigned char>(c));
    }
  }
  return result + '"';
}

void CppWriter::put(std::string_view line) {
  if (line.starts_with('}') && depth_ > 0) --depth_;
  if (!line.empty()) text_.append(2 * depth_, ' ');
  append(line);
  append("\n");
  if (line.ends_with('{') && !line.starts_with("//") && !line.starts_with("namespace")) ++depth_;
}

void CppWriter::append(std::string_view text) {
  for (;;) {
    const std::size_t end = end_of_line(text, 0);
    text_ += text.substr(0, end);
    if (end == text.size()) return;
    text_ += '\n';
    ++lines_;
    ++reported_line_;
    text.remove_prefix(end + (text.substr(end, 2) == "\r\n" ? 2 : 1));
  }
}

void CppWriter::from(const Span& span) {
  const std::size_t line = position_of(span).line;
  if (reported_file_ == span.file.get() && reported_line_ == line) return;
  append(reported_file_ == span.file.get() ? formatted("#line {}\n", line)
                                           : formatted("#line {} {}\n", line, string_literal(span.file->path)));
  reported_file_ = span.file.get();
  reported_line_ = line;
}

void CppWriter::from_here() {
  if (std::exchange(reported_file_, nullptr) != nullptr)
    append(formatted("#line {} {}\n", lines_ + 2, string_literal(path_)));
}

void CppWriter::quote(const Span& span, std::size_t column, std::string_view text) {
  constexpr std::size_t widest_margin = 200;
  from(span);
  if (!text.empty() && !is_line_break(text[0])) text_.append(std::min(column, widest_margin), ' ');
  append(text);
  if (text_.back() != '\n') append("\n");
}

}  // namespace pleach::internal

#include "support/render.hpp"

#include <algorithm>

namespace pleach::internal {
namespace {

constexpr std::size_t context_bytes = 80;

struct Painter {
  bool colour;

  std::string operator()(std::string_view style, std::string_view text) const {
    return colour ? formatted("\x1b[{}m{}\x1b[0m", style, text) : std::string(text);
  }
};

std::string excerpt(const Span& span, std::string_view style, Painter paint) {
  const std::string_view text = span.file->text;
  const Position position = position_of(span);
  const std::size_t line_end = end_of_line(text.substr(0, span.offset + context_bytes + 1), span.offset);
  std::size_t first = std::max(position.line_offset + context_bytes, std::size_t{span.offset}) - context_bytes;
  std::size_t last = std::min(line_end, span.offset + context_bytes);
  while (first < span.offset && is_continuation_byte(text[first])) ++first;
  while (last < line_end && last > span.offset && is_continuation_byte(text[last])) --last;

  const std::string before =
      (first > position.line_offset ? "..." : "") + printable(text.substr(first, span.offset - first));
  const std::string_view after = text.substr(span.offset, last - span.offset);
  const std::size_t marked = std::max(width_of(after.substr(0, span.length)), std::size_t{1});
  const std::string number = std::to_string(position.line);
  return formatted("  {} | {}{}{}\n  {:{}} | {:{}}{}\n", number, before, printable(after), last < line_end ? "..." : "",
                   "", number.size(), "", width_of(before), paint(style, "^" + std::string(marked - 1, '~')));
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result(text);
  for (char& c : result) {
    if (c == '\t') c = ' ';
    if ((static_cast<unsigned char>(c) < ' ' && c != '\n') || c == '\x7f') c = '?';
  }
  return result;
}

std::string excerpt_of(const Span& span) { return excerpt(span, {}, {false}); }

std::string render(const Diagnostic& diagnostic, bool colour) {
  const Painter paint{colour};
  const bool is_error = diagnostic.severity == Severity::error;
  const std::string_view style = is_error ? "1;31" : "1;35";
  const std::string place = diagnostic.span.file ? printable(place_of(diagnostic.span)) : "pleach";
  std::string text =
      formatted("{} {} {} [{}]\n", paint("1", place + ":"), paint(style, is_error ? "error:" : "warning:"),
                printable(diagnostic.message), name_of(diagnostic.code));
  if (diagnostic.span.file) text += excerpt(diagnostic.span, style, paint);
  for (const auto& [span, message] : diagnostic.related) {
    text += formatted("  {} {}: {}\n", paint("1", "note:"), printable(place_of(span)), printable(message));
    text += excerpt(span, "1;36", paint);
  }
  for (const std::string& note : diagnostic.notes) text += formatted("  {} {}\n", paint("1", "note:"), printable(note));
  if (!diagnostic.advice.empty()) text += formatted("  {} {}\n", paint("1", "help:"), printable(diagnostic.advice));
  return text;
}

}  // namespace pleach::internal

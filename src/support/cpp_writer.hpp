// Writing C++: indented lines, `#line` directives, and users' text made safe for a name, a comment or a string.
#pragma once

#include <string>
#include <string_view>

#include "support/format.hpp"
#include "support/source_file.hpp"

namespace pleach::internal {

/// Letters and digits of `name`, with an underscore for anything else. Needs a prefix, and may clash.
[[nodiscard]] std::string identifier_part(std::string_view name);

/// One line of printable ASCII, shortened, that cannot run on past a `//` comment.
[[nodiscard]] std::string comment_text(std::string_view text);

[[nodiscard]] std::string string_literal(std::string_view bytes);

class CppWriter {
 public:
  CppWriter() = default;
  /// `path` is what from_here() tells the compiler that this text is called.
  explicit CppWriter(std::string path) : path_(std::move(path)) {}

  /// Writes a line. One that starts with a closing brace or ends with an opening one changes the indentation.
  void put(std::string_view line);

  template <typename... Values>
  void line(fmt::format_string<const Values&...> pattern, const Values&... values) {
    put(formatted(pattern, values...));
  }

  /// Writes a line with ` {` at its end.
  template <typename... Values>
  void open(fmt::format_string<const Values&...> pattern, const Values&... values) {
    put(formatted(pattern, values...) + " {");
  }

  void close(std::string_view after = "") { line("}}{}", after); }
  void blank() { put(""); }

  /// Writes text with no indentation. Every kind of line break becomes a line feed.
  void append(std::string_view text);

  /// Tells the compiler that the next line is the user's line where `span` starts.
  void from(const Span& span);

  /// Tells the compiler that the next line is generated.
  void from_here();

  /// Writes the user's own code, so that the compiler reports it at the line of `span`, after `column` blanks.
  void quote(const Span& span, std::size_t column, std::string_view text);

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string path_;
  std::string text_;
  std::size_t lines_ = 0;
  std::size_t depth_ = 0;
  // Where the compiler takes the next line to be, after the last directive. Null if it is generated.
  const SourceFile* claimed_file_ = nullptr;
  std::size_t claimed_line_ = 0;
};

}  // namespace pleach::internal

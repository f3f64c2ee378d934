// Writing C++: indented lines, `#line` directives, and users' text made safe for a name, a comment or a string.
#pragma once

#include <string>
#include <string_view>

#include "support/format.hpp"
#include "support/source_file.hpp"

namespace pleach::internal {

/// Makes `name` fit into a C++ identifier: returns its first 40 characters, with `_` for each that is not a letter or a
/// digit. The result may start with a digit, and two names may have the same result.
[[nodiscard]] std::string identifier_part(std::string_view name);

/// `text` made safe for a `//` comment: one shortened line of printable ASCII.
[[nodiscard]] std::string comment_text(std::string_view text);

[[nodiscard]] std::string string_literal(std::string_view bytes);

class CppWriter {
 public:
  CppWriter() = default;
  /// `path` is the name of the generated file, for the `#line` directives of from_here().
  explicit CppWriter(std::string path) : path_(std::move(path)) {}

  /// Writes `line`, indented. A `}` at its start reduces the indentation, and a `{` at its end indents what follows.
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

  /// Writes a `#line` directive, if needed, that makes the next line count as the line of `span` in the user's file.
  void from(const Span& span);

  /// Undoes from(): writes a `#line` directive that makes the next line count as a line of the generated file.
  void from_here();

  /// Writes the user's own code, indented by `column` spaces, so that the compiler reports its errors at `span`.
  void quote(const Span& span, std::size_t column, std::string_view text);

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string path_;
  std::string text_;
  std::size_t lines_ = 0;
  std::size_t depth_ = 0;
  // The user's file and line that the compiler will report for the next line. The file is null in generated code.
  const SourceFile* reported_file_ = nullptr;
  std::size_t reported_line_ = 0;
};

}  // namespace pleach::internal

// C++ text, with `#line` directives that send the compiler to the grammar and back.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "ag/syntax.hpp"

namespace pleach::internal::ag {

class CppWriter {
 public:
  /// `path` is what the compiler is to call this text.
  explicit CppWriter(std::string path = {}) : path_(std::move(path)) {}

  template <typename... Values>
  void line(fmt::format_string<const Values&...> pattern, const Values&... values) {
    write(formatted(pattern, values...));
  }

  /// Writes a line that ends with `{`, and indents until close().
  template <typename... Values>
  void open(fmt::format_string<const Values&...> pattern, const Values&... values) {
    write(formatted(pattern, values...) + " {");
    ++depth_;
  }

  void close(std::string_view after = "");
  void blank() { append("\n"); }

  /// Says that the next line is the one of the grammar where `span` starts.
  void from(const Span& span);

  /// Says that the next line is generated.
  void from_here();

  /// Writes the user's `text`, which stands where `code` does, at that line and column.
  void quote(const Snippet& code, std::string_view text);

  void append(std::string_view text);
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  void write(std::string_view line);

  std::string path_;
  std::string text_;
  std::size_t lines_ = 0;
  std::size_t depth_ = 0;
  const SourceFile* claimed_file_ = nullptr;  // What the last directive makes of the next line.
  std::size_t claimed_line_ = 0;
};

/// A name in C++. Dots and primes become `_`, and a keyword gets one at its end.
[[nodiscard]] std::string identifier(std::string_view name);

/// Hands out identifiers that differ.
class Scope {
 public:
  [[nodiscard]] std::string fresh(std::string_view name);

 private:
  std::set<std::string> taken_;
};

/// In double quotes, with the escapes that C++ and Graphviz share.
[[nodiscard]] std::string in_quotes(std::string_view text);

}  // namespace pleach::internal::ag

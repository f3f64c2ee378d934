// Writing C++: indented lines, and users' text made safe for a name, a comment or a string.
#pragma once

#include <string>
#include <string_view>

#include "support/format.hpp"

namespace pleach::internal::native {

/// Letters and digits of `name`, with an underscore for anything else. Needs a prefix, and may clash.
[[nodiscard]] std::string identifier_part(std::string_view name);

/// One line of printable ASCII, shortened, that cannot run on past a `//` comment.
[[nodiscard]] std::string comment_text(std::string_view text);

[[nodiscard]] std::string string_literal(std::string_view bytes);

class CppWriter {
 public:
  template <typename... Values>
  void line(fmt::format_string<const Values&...> pattern, const Values&... values) {
    put(formatted(pattern, values...));
  }

  /// A line that starts with a closing brace or ends with an opening one moves the indentation.
  void put(std::string_view line);

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string text_;
  std::size_t depth_ = 0;
};

}  // namespace pleach::internal::native

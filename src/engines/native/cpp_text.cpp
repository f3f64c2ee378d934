#include "engines/native/cpp_text.hpp"

namespace pleach::internal::native {
namespace {

bool is_printable(char c) { return c >= ' ' && c <= '~'; }

}  // namespace

std::string identifier_part(std::string_view name) {
  std::string result(name.substr(0, 40));
  for (char& c : result) {
    if (!((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9'))) c = '_';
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
  // A backslash, or the trigraph for one, would join the next line to this.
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
  text_ += line;
  text_ += '\n';
  if (line.ends_with('{') && !line.starts_with("//") && !line.starts_with("namespace")) ++depth_;
}

}  // namespace pleach::internal::native

#include "ag/cpp_writer.hpp"

#include <algorithm>
#include <utility>

#include "support/render.hpp"

namespace pleach::internal::ag {

void CppWriter::append(std::string_view text) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text.substr(i, 2) == "\r\n") continue;
    text_ += text[i] == '\r' ? '\n' : text[i];
    if (text_.back() != '\n') continue;
    ++lines_;
    ++claimed_line_;
  }
}

void CppWriter::write(std::string_view line) {
  text_.append(2 * depth_, ' ');
  append(line);
  append("\n");
}

void CppWriter::close(std::string_view after) {
  --depth_;
  line("}}{}", after);
}

void CppWriter::from(const Span& span) {
  const std::size_t line = position_of(span).line;
  if (claimed_file_ == span.file.get() && claimed_line_ == line) return;
  append(claimed_file_ == span.file.get() ? formatted("#line {}\n", line)
                                          : formatted("#line {} {}\n", line, in_quotes(span.file->path)));
  claimed_file_ = span.file.get();
  claimed_line_ = line;
}

void CppWriter::from_here() {
  if (std::exchange(claimed_file_, nullptr) != nullptr)
    append(formatted("#line {} {}\n", lines_ + 2, in_quotes(path_)));
}

void CppWriter::quote(const Snippet& code, std::string_view text) {
  constexpr std::size_t widest_margin = 200;
  from(code.span);
  if (!text.empty() && !is_line_break(text[0])) text_.append(std::min(code.column, widest_margin), ' ');
  append(text);
  if (text_.back() != '\n') append("\n");
}

std::string identifier(std::string_view name) {
  // With the standard library's macros in lower case, and those that GNU dialects define.
  constexpr std::string_view keywords =
      " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class "
      "co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype "
      "default delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline "
      "int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register "
      "reinterpret_cast requires return short signed sizeof static static_assert static_cast struct switch template "
      "this thread_local throw true try typedef typeid typename typeof union unsigned using virtual void volatile "
      "wchar_t while xor xor_eq errno linux unix stdin stdout stderr ";
  std::string result(name);
  std::ranges::replace_if(
      result, [](char c) { return c == '.' || c == '\''; }, '_');
  return keywords.find(" " + result + " ") == std::string_view::npos ? result : result + "_";
}

std::string Scope::fresh(std::string_view name) {
  const std::string base = identifier(name);
  std::string result = base;
  for (std::size_t number = 2; !taken_.insert(result).second; ++number) result = formatted("{}_{}", base, number);
  return result;
}

std::string in_quotes(std::string_view text) {
  std::string result = "\"";
  for (const char c : printable(text)) {
    if (c == '"' || c == '\\' || c == '\n') result += '\\';
    result += c == '\n' ? 'n' : c;
  }
  return result + '"';
}

}  // namespace pleach::internal::ag

#include "ag/cpp_names.hpp"

#include <algorithm>

#include "support/render.hpp"

namespace pleach::internal::ag {

std::string identifier(std::string_view name) {
  // The C++ keywords, and the lower-case macros of the standard library and of the GNU dialects.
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

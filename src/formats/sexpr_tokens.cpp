#include "formats/sexpr_tokens.hpp"

#include <algorithm>

#include "support/format.hpp"
#include "support/utf8.hpp"

namespace pleach::internal::sexpr {
namespace {

/// Recognises Racket's numbers. Each method consumes one part of a number from the front of `rest`, the remaining text
/// in lower case.
struct NumberScanner {
  std::string_view rest;

  bool one_of(std::string_view characters) {
    if (rest.empty() || characters.find(rest[0]) == std::string_view::npos) return false;
    rest.remove_prefix(1);
    return true;
  }

  bool any_of(std::string_view characters) {
    const std::size_t count = std::min(rest.find_first_not_of(characters), rest.size());
    rest.remove_prefix(count);
    return count > 0;
  }

  bool sign() { return one_of("+-"); }
  bool digits() { return any_of("0123456789"); }

  Number unsigned_real(bool is_signed) {
    if (is_signed && (rest.starts_with("inf.") || rest.starts_with("nan."))) {
      const Number kind = rest[0] == 'i' ? Number::infinity : Number::not_a_number;
      rest.remove_prefix(4);
      return one_of("0f") ? kind : one_of("t") ? Number::other : Number::none;
    }
    const bool has_whole = digits();
    const bool has_unknown_digits = has_whole && any_of("#");
    Number kind = has_unknown_digits ? Number::other : Number::integer;
    if (has_whole && one_of("/")) {
      if (!digits()) return Number::none;
      any_of("#");
      kind = Number::other;
    } else if (one_of(".")) {
      if (!has_unknown_digits && !digits() && !has_whole) return Number::none;
      kind = any_of("#") || has_unknown_digits ? Number::other : Number::real;
    } else if (!has_whole) {
      return Number::none;
    }
    const bool is_extended = rest.starts_with('t');
    if (!one_of("esldft")) return kind;
    sign();
    if (!digits()) return Number::none;
    return is_extended || kind == Number::other ? Number::other : Number::real;
  }

  Number real() { return unsigned_real(sign()); }

  bool is_imaginary() { return sign() && (rest == "i" || (unsigned_real(true) != Number::none && rest == "i")); }
};

}  // namespace

std::size_t space_size(std::string_view text) {
  if (text.empty()) return 0;
  if (kind_of(text[0]) != Byte::beyond_ascii) return kind_of(text[0]) == Byte::space ? 1 : 0;
  const auto character = utf8::first_of(text);
  if (!character) return 0;
  constexpr std::u32string_view others = U"\x85\xa0\x1680\x2028\x2029\x202f\x205f\x3000\xfeff";
  const char32_t code = character->code;
  return (code >= 0x2000 && code <= 0x200a) || others.find(code) != std::u32string_view::npos ? character->size : 0;
}

Number number_kind(std::string_view token) {
  // A number starts with a digit, a sign or a point, and in ASCII none of those comes after '9'.
  if (token.empty() || token[0] > '9') return Number::none;
  const std::string lower = lower_case(token);
  if (NumberScanner{lower}.is_imaginary()) return Number::other;
  NumberScanner scanner{lower};
  const Number kind = scanner.real();
  if (kind == Number::none || scanner.rest.empty()) return kind;
  const bool is_complex =
      scanner.one_of("@") ? scanner.real() != Number::none && scanner.rest.empty() : scanner.is_imaginary();
  return is_complex ? Number::other : Number::none;
}

}  // namespace pleach::internal::sexpr

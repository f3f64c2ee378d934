// How Racket spells symbols, numbers, characters and strings: what parsing and printing must agree on.
#pragma once

#include <array>
#include <string>
#include <string_view>

namespace pleach::internal::sexpr {

// The constructors that represent the forms other than lists, numbers and strings.
constexpr std::string_view symbol_name = "Sym";
constexpr std::string_view keyword_name = "Keyword";
constexpr std::string_view character_name = "Char";
constexpr std::string_view vector_name = "Vector";
constexpr std::string_view dotted_name = "Dotted";
constexpr std::string_view true_name = "True";
constexpr std::string_view false_name = "False";

/// A backslash followed by `escape_letters[i]` stands for `escaped_characters[i]`.
constexpr std::string_view escape_letters = "abtnvfre\"\\";
constexpr std::string_view escaped_characters = "\a\b\t\n\v\f\r\x1b\"\\";

struct NamedCharacter {
  std::string_view name;
  char32_t code;
};

/// The names in literals such as `#\space`. Where a character has two names, write_sexpr() uses the first.
constexpr std::array<NamedCharacter, 11> named_characters = {{{"nul", 0},
                                                              {"null", 0},
                                                              {"backspace", 8},
                                                              {"tab", 9},
                                                              {"newline", 10},
                                                              {"linefeed", 10},
                                                              {"vtab", 11},
                                                              {"page", 12},
                                                              {"return", 13},
                                                              {"space", 32},
                                                              {"rubout", 127}}};

[[nodiscard]] constexpr bool is_control(char c) { return (c >= '\0' && c < ' ') || c == '\x7f'; }

enum class Byte : std::uint8_t { plain, space, delimiter, control, quoting, beyond_ascii };

constexpr std::array<Byte, 256> byte_kinds = [] {
  std::array<Byte, 256> table{};
  for (std::size_t c = 0; c < table.size(); ++c) {
    table[c] = c >= 0x80 ? Byte::beyond_ascii : is_control(static_cast<char>(c)) ? Byte::control : Byte::plain;
  }
  const auto add = [&](std::string_view characters, Byte kind) {
    for (const char c : characters) table[static_cast<unsigned char>(c)] = kind;
  };
  add(" \t\n\v\f\r", Byte::space);
  add("()[]{}\",'`;", Byte::delimiter);
  add("|\\", Byte::quoting);
  return table;
}();

[[nodiscard]] constexpr Byte kind_of(char c) { return byte_kinds[static_cast<unsigned char>(c)]; }

/// The size in bytes of the white-space character that `text` starts with, or 0 if there is none. A byte order mark
/// counts as white space.
[[nodiscard]] std::size_t space_size(std::string_view text);

/// Whether `text` is empty or starts with a character that ends a name or a number, such as a space or a bracket.
[[nodiscard]] inline bool is_delimited(std::string_view text) {
  const Byte kind = text.empty() ? Byte::delimiter : kind_of(text[0]);
  return kind == Byte::delimiter || kind == Byte::space || (kind == Byte::beyond_ascii && space_size(text) > 0);
}

enum class Number : std::uint8_t {
  none,
  integer,
  real,
  infinity,
  not_a_number,
  other,  // A fraction, a complex number or the like, which no term holds.
};

/// Classifies a token by Racket's grammar of decimal numbers. The token has no `#` prefix, bars or backslashes.
[[nodiscard]] Number number_kind(std::string_view token);

}  // namespace pleach::internal::sexpr

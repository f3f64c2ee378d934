// How ATerm text spells names, strings and numbers: what parsing and printing must agree on.
//
// The `put_` functions write to an Output, or to a Text when the caller must measure the result first.
#pragma once

#include <array>
#include <charconv>
#include <utility>

#include "formats/aterm.hpp"
#include "support/text.hpp"
#include "support/utf8.hpp"

namespace pleach::internal::aterm {

enum CharClass : std::uint8_t { starts_name = 1, continues_name = 2, is_layout = 4, needs_escape = 8 };

constexpr std::array<std::uint8_t, 256> char_classes = [] {
  std::array<std::uint8_t, 256> table{};
  const auto add = [&](std::string_view characters, int char_class) {
    for (const char c : characters) table[static_cast<unsigned char>(c)] |= static_cast<std::uint8_t>(char_class);
  };
  for (std::size_t c = 0; c < ' '; ++c) table[c] = needs_escape;
  for (std::size_t c = 0x80; c < table.size(); ++c) table[c] = starts_name | continues_name;
  // In UTF-8 these bytes start no-break spaces, curly quotes and byte order marks, which must not count as letters.
  table[0xc2] = table[0xe2] = table[0xef] = 0;
  add("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_$", starts_name | continues_name);
  add("0123456789-+*'.", continues_name);
  add(" \t\n\r\f", is_layout);
  add("\"\\\x7f\xc2", needs_escape);  // In UTF-8, 0xc2 starts the control characters from U+0080.
  return table;
}();

[[nodiscard]] constexpr bool has(char c, CharClass char_class) {
  return (char_classes[static_cast<unsigned char>(c)] & char_class) != 0;
}

/// Decodes `text` and appends it to `bytes`, up to the first quote, invalid escape or the end. Returns the number of
/// bytes of `text` that it read.
std::size_t unescape(std::string_view text, std::string& bytes);

/// Removes an escape, including its backslash, from the front of `text`, and appends its value to `bytes`. Returns
/// false if the escape is invalid.
[[nodiscard]] bool take_escape(std::string_view& text, std::string& bytes);

/// Parses `+inf`, `-inf`, `+nan` or `-nan`.
[[nodiscard]] std::optional<double> non_finite_real(std::string_view text);

/// Returns the ATerm spelling of a constructor name that is_plain_name() rejects. A name that is already properly
/// quoted is kept. Any other, which only Stratego's `c#(ts)` can build, gets a backslash escape for each special
/// character.
[[nodiscard]] std::string escaped_name(const Symbol& symbol);

/// Returns a backslash escape for the byte `c`, in a form that reads back correctly whatever character follows it.
[[nodiscard]] std::string escape_of(char c);

/// Removes the first character from `bytes`, and returns its spelling in a string literal, as Spoofax writes it. The
/// first byte must be of the class `needs_escape`.
[[nodiscard]] std::string take_escaped(std::string_view& bytes);

/// A string with the writing interface of Output.
struct Text {
  std::string text;

  void put(char c) { text += c; }
  void put(std::string_view more) { text += more; }
};

template <typename Out>
void put_string(Out& out, std::string_view bytes) {
  out.put('"');
  for (std::size_t plain = 0; plain < bytes.size();) {
    if (!has(bytes[plain], needs_escape)) {
      ++plain;
      continue;
    }
    out.put(bytes.substr(0, plain));
    bytes.remove_prefix(std::exchange(plain, 0));
    out.put(take_escaped(bytes));
  }
  out.put(bytes);
  out.put('"');
}

template <typename Out>
void put_integer(Out& out, std::int64_t value) {
  std::array<char, 20> digits;
  out.put(std::string_view(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr));
}

/// Whether a constructor's name can be written without quotes or escapes.
[[nodiscard]] inline bool is_plain_name(std::string_view name) {
  int shared = continues_name;
  for (const char c : name) shared &= char_classes[static_cast<unsigned char>(c)];
  return name.empty() || (shared != 0 && has(name[0], starts_name) && !utf8::starts_like_utf16(name));
}

}  // namespace pleach::internal::aterm

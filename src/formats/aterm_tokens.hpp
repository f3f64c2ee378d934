// How ATerm text spells names, strings and numbers: what its reader and its writers must agree on.
//
// The writing functions take an Output, or a Text where the width must be known first.
#pragma once

#include <array>
#include <charconv>

#include "formats/aterm.hpp"
#include "formats/term_walk.hpp"
#include "formats/utf8.hpp"

namespace pleach::internal::aterm {

enum Trait : std::uint8_t { starts_name = 1, continues_name = 2, is_layout = 4, needs_escape = 8 };

constexpr std::array<std::uint8_t, 256> traits = [] {
  std::array<std::uint8_t, 256> table{};
  const auto add = [&](std::string_view characters, int trait) {
    for (const char c : characters) table[static_cast<unsigned char>(c)] |= static_cast<std::uint8_t>(trait);
  };
  for (std::size_t c = 0; c < ' '; ++c) table[c] = needs_escape;
  for (std::size_t c = 0x80; c < table.size(); ++c) table[c] = starts_name | continues_name;
  // No-break spaces, curly quotes and byte order marks start with these, and must not pass for letters.
  table[0xc2] = table[0xe2] = table[0xef] = 0;
  add("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_$", starts_name | continues_name);
  add("0123456789-+*'.", continues_name);
  add(" \t\n\r\f", is_layout);
  add("\"\\\x7f\xc2", needs_escape);  // The last starts some controls in UTF-8.
  return table;
}();

[[nodiscard]] constexpr bool has(char c, Trait trait) { return (traits[static_cast<unsigned char>(c)] & trait) != 0; }

/// Decodes `text` onto `bytes` up to the first quote, unknown escape or the end. Returns how far it came.
std::size_t unescape(std::string_view text, std::string& bytes);

/// Takes an escape, with its backslash, off the front of `text`, and decodes it onto `bytes`. False if it is none.
[[nodiscard]] bool take_escape(std::string_view& text, std::string& bytes);

/// The real that is spelled `+inf`, `-inf`, `+nan` or `-nan`.
[[nodiscard]] std::optional<double> non_finite_real(std::string_view text);

/// A name that is neither plain nor properly quoted, which only `c#(ts)` makes, gets backslashes.
[[nodiscard]] std::string unusual_name(const Symbol& symbol);

/// An escape for one byte that is safe whatever follows it.
[[nodiscard]] std::string escape_of(char c);

/// Takes what starts with a byte that `needs_escape` off the front of a string, and spells it as Spoofax does.
[[nodiscard]] std::string take_escaped(std::string_view& bytes);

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

template <typename Out>
void put_leaf(Out& out, Word leaf) {
  if (const auto bytes = as_string(leaf)) return put_string(out, *bytes);
  if (const auto integer = as_integer(leaf)) return put_integer(out, *integer);
  out.put(real_text(real_value(leaf)));
}

[[nodiscard]] inline bool is_plain_name(std::string_view name) {
  int shared = continues_name;
  for (const char c : name) shared &= traits[static_cast<unsigned char>(c)];
  return name.empty() || (shared != 0 && has(name[0], starts_name) && !utf8::starts_like_utf16(name));
}

template <typename Out>
void put_opener(Out& out, const Group& group) {
  if (group.symbol != nullptr && is_plain_name(group.symbol->name)) {
    out.put(group.symbol->name);
  } else if (group.symbol != nullptr) {
    out.put(unusual_name(*group.symbol));
  }
  out.put(group.opener);
}

}  // namespace pleach::internal::aterm

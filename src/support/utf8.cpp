#include "support/utf8.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "support/text.hpp"

namespace pleach::internal::utf8 {
namespace {

/// The smallest code points that take two, three and four bytes.
constexpr std::array<char32_t, 3> thresholds = {0x80, 0x800, 0x10000};

std::size_t size_of(char32_t code) {
  return 1 + static_cast<std::size_t>(std::ranges::upper_bound(thresholds, code) - thresholds.begin());
}

}  // namespace

std::optional<Character> first_of(std::string_view bytes) {
  if (bytes.empty()) return std::nullopt;
  const auto lead = static_cast<unsigned char>(bytes[0]);
  if (lead < 0x80) return Character{lead, 1};
  const auto size = static_cast<std::size_t>(std::countl_one(lead));
  if (size < 2 || size > 4 || size > bytes.size()) return std::nullopt;
  char32_t code = lead & (0x7fU >> size);
  for (const char c : bytes.substr(1, size - 1)) {
    if (!is_continuation_byte(c)) return std::nullopt;
    code = code << 6 | (static_cast<unsigned char>(c) & 0x3fU);
  }
  return code <= last_code && size_of(code) == size ? std::optional(Character{code, size}) : std::nullopt;
}

bool is_valid(std::string_view bytes) {
  while (!bytes.empty()) {
    const auto character = first_of(bytes);
    if (!character || is_surrogate(character->code)) return false;
    bytes.remove_prefix(character->size);
  }
  return true;
}

std::string made_valid(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    const auto character = first_of(bytes);
    const bool is_character = character && !is_surrogate(character->code);
    text += encoded(is_character ? character->code : 0xfffd);
    bytes.remove_prefix(is_character ? character->size : 1);
  }
  return text;
}

std::string encoded(char32_t code) {
  std::string bytes(size_of(code), '\0');
  for (std::size_t i = bytes.size() - 1; i > 0; --i, code >>= 6) bytes[i] = static_cast<char>(0x80U | (code & 0x3fU));
  bytes[0] = static_cast<char>(bytes.size() == 1 ? code : 0xff00U >> bytes.size() | code);
  return bytes;
}

}  // namespace pleach::internal::utf8

#include "primitives/characters.hpp"

#include <array>
#include <bit>

namespace pleach::internal::primitives {
namespace {

constexpr char32_t stray_bytes = 0xdc00;
constexpr char32_t last_character = 0x10ffff;

/// The least character that takes each number of bytes.
constexpr std::array<char32_t, 5> least_of_length = {0, 0, 0x80, 0x800, 0x10000};

}  // namespace

char32_t take_character(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length >= 2 && length <= 4 && length <= text.size()) {
    char32_t character = lead & (0x7fU >> length);
    std::size_t taken = 1;
    for (; taken < length && (text[taken] & 0xc0) == 0x80; ++taken) character = character << 6 | (text[taken] & 0x3f);
    const bool is_surrogate = character >= 0xd800 && character <= 0xdfff;
    if (taken == length && character >= least_of_length[length] && character <= last_character && !is_surrogate) {
      text.remove_prefix(length);
      return character;
    }
  }
  text.remove_prefix(1);
  return length == 0 ? lead : stray_bytes + lead;
}

bool append_character(std::string& text, std::int64_t character) {
  if (character < 0 || character > last_character) return false;
  if (character < 0x80 || (character >= stray_bytes + 0x80 && character <= stray_bytes + 0xff)) {
    text += static_cast<char>(character);
    return true;
  }
  int following = character < least_of_length[3] ? 1 : character < least_of_length[4] ? 2 : 3;
  text += static_cast<char>(0xff80 >> following | character >> 6 * following);
  while (following-- > 0) text += static_cast<char>(0x80 | (character >> 6 * following & 0x3f));
  return true;
}

}  // namespace pleach::internal::primitives

#include "primitives/characters.hpp"

#include "support/utf8.hpp"

namespace pleach::internal::primitives {
namespace {

constexpr char32_t stray_bytes = 0xdc00;

}  // namespace

char32_t take_non_ascii(std::string_view& text) {
  if (const auto character = utf8::first_of(text); character && !utf8::is_surrogate(character->code)) {
    text.remove_prefix(character->size);
    return character->code;
  }
  const auto stray = static_cast<unsigned char>(text.front());
  text.remove_prefix(1);
  return stray_bytes + stray;
}

bool append_character(std::string& text, std::int64_t character) {
  if (character < 0 || character > utf8::last_code) return false;
  if (character < 0x80 || (character >= stray_bytes + 0x80 && character <= stray_bytes + 0xff)) {
    text += static_cast<char>(character);
  } else {
    text += utf8::encoded(static_cast<char32_t>(character));
  }
  return true;
}

}  // namespace pleach::internal::primitives

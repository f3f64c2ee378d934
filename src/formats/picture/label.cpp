#include "formats/picture/label.hpp"

#include "formats/aterm_tokens.hpp"
#include "formats/utf8.hpp"

namespace pleach::internal::picture {
namespace {

/// Controls, what breaks a line or turns its direction, and what is no character.
bool is_unprintable(char32_t code) {
  return code < ' ' || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069) || utf8::is_surrogate(code) || (code & 0xfffeU) == 0xfffe;
}

std::string escaped(std::string_view bytes, std::size_t most, std::string_view punctuation) {
  std::string text;
  for (; !bytes.empty() && most > 0; --most) {
    const auto character = utf8::first_of(bytes);
    const std::string_view piece = bytes.substr(0, character ? character->size : 1);
    bytes.remove_prefix(piece.size());
    if (character && !is_unprintable(character->code) && punctuation.find(piece[0]) == std::string_view::npos) {
      text += piece;
    } else {
      for (const char c : piece) text += aterm::escape_of(c);
    }
  }
  return bytes.empty() ? text : text + "…";
}

}  // namespace

std::string printable(std::string_view bytes, std::size_t most) { return escaped(bytes, most, ""); }

Label label_of(const Symbol& symbol) {
  if (symbol.name.empty()) return {Kind::tuple, "( )"};
  return {Kind::constructor, printable(symbol.name, max_label_characters)};
}

Label label_of(Word term, const SymbolTable& symbols) {
  if (const auto application = as_application(term)) return label_of(symbols[application->symbol]);
  if (const auto bytes = as_string(term)) {
    return {Kind::string, '"' + escaped(*bytes, max_label_characters, "\"\\") + '"'};
  }
  if (is_list(term)) return {Kind::list, "[ ]"};
  aterm::Text number;
  aterm::put_leaf(number, unboxed(term));
  return {Kind::number, std::move(number.text)};
}

}  // namespace pleach::internal::picture

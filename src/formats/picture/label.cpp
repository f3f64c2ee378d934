#include "formats/picture/label.hpp"

#include "formats/aterm_notation.hpp"
#include "support/utf8.hpp"

namespace pleach::internal::picture {
namespace {

/// True for control characters, line separators, marks that change the text's direction, surrogates, and noncharacters
/// such as U+FFFF.
bool is_unprintable(char32_t code) {
  return code < ' ' || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069) || utf8::is_surrogate(code) || (code & 0xfffeU) == 0xfffe;
}

std::string escaped(std::string_view bytes, std::size_t max_characters, std::string_view punctuation) {
  std::string text;
  for (; !bytes.empty() && max_characters > 0; --max_characters) {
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

std::string spaced(aterm::Brackets brackets) { return {brackets.opener, ' ', brackets.closer}; }

}  // namespace

Label annotations_label() { return {Kind::annotations, spaced(aterm::annotation_brackets)}; }

std::string printable(std::string_view bytes, std::size_t max_characters) { return escaped(bytes, max_characters, ""); }

Label label_of(const Symbol& symbol) {
  if (symbol.name.empty()) return {Kind::tuple, spaced(aterm::argument_brackets)};
  return {Kind::constructor, printable(symbol.name, max_label_characters)};
}

Label label_of(Word term, const SymbolTable& symbols) {
  if (const auto application = as_application(term)) return label_of(symbols[application->symbol]);
  if (const auto bytes = as_string(term)) {
    return {Kind::string, '"' + escaped(*bytes, max_label_characters, "\"\\") + '"'};
  }
  if (is_list(term)) return {Kind::list, spaced(aterm::list_brackets)};
  aterm::Printer<aterm::Text> number;
  number.leaf(unboxed(term));
  return {Kind::number, std::move(number.out.text)};
}

}  // namespace pleach::internal::picture

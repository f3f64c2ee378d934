// What a picture shows for one node of a term.
#pragma once

#include <string>

#include "term/symbols.hpp"

namespace pleach::internal::picture {

enum class Kind : std::uint8_t { constructor, tuple, list, string, number, annotations };

constexpr std::size_t max_label_characters = 100;

struct Label {
  Kind kind;
  std::string text;  // It is printable().
};

/// Of a term that is no counter. Strings and numbers are spelled as in ATerm text.
[[nodiscard]] Label label_of(Word term, const SymbolTable& symbols);
[[nodiscard]] Label label_of(const Symbol& symbol);

/// UTF-8 that XML allows and that stays on its line: other bytes become octal escapes, and `…` stands for the
/// characters after `most`.
[[nodiscard]] std::string printable(std::string_view bytes, std::size_t most);

}  // namespace pleach::internal::picture

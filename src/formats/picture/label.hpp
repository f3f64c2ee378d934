// What a picture shows for one node of a term.
#pragma once

#include <string>

#include "term/symbols.hpp"

namespace pleach::internal::picture {

enum class Kind : std::uint8_t { constructor, tuple, list, string, number, annotations };

constexpr std::size_t max_label_characters = 100;

struct Label {
  Kind kind;
  std::string text;  // One line that is valid in XML, cut after `max_label_characters`.
};

/// The label of a term's root. The term must not be a counter. Strings and numbers are spelled as in ATerm text.
[[nodiscard]] Label label_of(Word term, const SymbolTable& symbols);
[[nodiscard]] Label label_of(const Symbol& symbol);

/// The label of the node that stands for a term's annotations.
[[nodiscard]] Label annotations_label();

/// Returns `bytes` as one line of UTF-8 that is valid in XML. Bytes that do not belong in such a line become backslash
/// escapes. A longer text is cut after `max_characters`, and ends in `…`.
[[nodiscard]] std::string printable(std::string_view bytes, std::size_t max_characters);

}  // namespace pleach::internal::picture

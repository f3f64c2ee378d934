#include "codemod/quote/required_text.hpp"

#include "codemod/names/chains.hpp"
#include "codemod/quote/strings.hpp"
#include "platform/text_search.hpp"

namespace pleach::internal::codemod {
namespace {

/// Like is_word_character, but false for non-ASCII bytes. Those may be white space, such as a no-break space in
/// JavaScript.
bool is_ascii_word_character(char c) { return is_word_character(c) && (c & 0x80) == 0; }

/// Whether a name or a keyword can start at `offset`. One can start directly after a number, as in Python's `1if` or
/// `1.e3or`.
bool can_start_word(std::string_view text, std::size_t offset) {
  std::size_t start = offset;
  while (start > 0 && is_ascii_word_character(text[start - 1])) --start;
  const auto is_digit = [&](std::size_t at) { return text[at] >= '0' && text[at] <= '9'; };
  return start == offset || is_digit(start) || (start >= 2 && text[start - 1] == '.' && is_digit(start - 2));
}

bool is_word(std::string_view text) { return !text.empty() && leading_word(text) == text; }

/// Appends the words of a string literal that are spelled alike with any quotes.
void add_string_words(const Piece& literal, std::vector<RequiredText>& required) {
  for (const Piece& part : literal.parts) {
    std::string_view rest = part.text;
    if (&part == literal.parts.data()) rest.remove_prefix(std::min(rest.find_first_of("\"'`"), rest.size()));
    // A raw string's delimiter, and the name in `\N{...}` or the digits in `\u{...}`, are not part of the value.
    if (literal.parts[0].text.starts_with("R\"") || rest.find('\\') != std::string_view::npos) continue;
    while (!rest.empty()) {
      const std::string_view word = leading_word(rest);
      if (!word.empty()) required.push_back({.text = std::string(word), .is_in_string = true});
      rest.remove_prefix(std::max<std::size_t>(word.size(), 1));
    }
  }
}

void add_required(const Reading& reading, const Piece& piece, std::vector<RequiredText>& required) {
  const Tree& tree = reading.tree;
  if (piece.name != nullptr) {
    const Path& meaning = piece.name->meaning;
    required.push_back({.text = meaning.back(), .is_whole_word = is_word(meaning.back()), .is_imported = true});
    const bool needs_no_import = meaning[0] == "builtins" || starts_with(meaning, Path{"java", "lang"});
    for (const std::string& each : std::span(meaning).first(needs_no_import ? 0 : meaning.size() - 1))
      required.push_back({.text = each, .is_whole_word = is_word(each), .is_qualifier = true});
    if (is_java_call(tree.kind(piece.node))) add_required(reading, piece.parts.back(), required);
    return;
  }
  if (piece.type == Piece::Type::string) add_words(piece.text, required);
  if (piece.type == Piece::Type::leaf) {
    const Kind& kind = tree.kind(piece.node);
    // A macro's tokens are matched without regard to white space, so their text need not occur as it is written.
    if (kind.is(KindRow::is_macro) || tree[piece.node].kind == tree.language->tokens) return;
    if (is_string_literal(kind)) return add_string_words(piece, required);
    if (kind.is(KindRow::is_name) && piece.parts.size() == 1)
      return required.push_back({piece.parts[0].text, is_word(piece.parts[0].text)});
  }
  if (piece.type == Piece::Type::node) {
    for (const NodeId child : tree.children(piece.node)) {
      const std::string_view token = tree.token(child);
      if (is_word(token) && (tree.kind(piece.node).token_flags[tree[child].kind] & TokenRow::is_mandatory) != 0)
        required.push_back({std::string(token), true});
    }
  }
  for (const Piece& part : piece.parts) add_required(reading, part, required);
}

}  // namespace

std::size_t RequiredText::find_in(std::string_view code, std::size_t from) const {
  for (;; ++from) {
    from = find_substring(code, text, from);
    if (from == std::string_view::npos || !is_whole_word) return from;
    const std::size_t end = from + text.size();
    if ((end == code.size() || !is_ascii_word_character(code[end])) && can_start_word(code, from)) return from;
  }
}

std::vector<RequiredText> required_by(const Quotation& quotation) {
  std::vector<RequiredText> required;
  add_required(quotation.reading(), quotation.reading().piece, required);
  for (const std::unique_ptr<Reading>& other : std::span(quotation.readings).subspan(1)) {
    std::vector<RequiredText> also;
    add_required(*other, other->piece, also);
    std::erase_if(required, [&](const RequiredText& each) {
      return std::ranges::count(also, each.text, &RequiredText::text) == 0;
    });
  }
  std::ranges::stable_sort(required, std::greater(), [](const RequiredText& each) { return each.text.size(); });
  return required;
}

void add_words(std::string_view text, std::vector<RequiredText>& words) {
  while (!text.empty()) {
    const std::size_t size = std::min(text.find_first_of(" \t\r\n,"), text.size());
    if (size > 0) words.push_back({std::string(text.substr(0, size))});
    text.remove_prefix(std::min(size + 1, text.size()));
  }
}

bool may_hide_words(std::string_view code) {
  for (std::size_t at = code.find('\\'); at < code.size() - 1 && at != std::string_view::npos;
       at = code.find('\\', at + 2)) {
    if (std::string_view("xuU01234567\r\n").find(code[at + 1]) != std::string_view::npos) return true;
  }
  return false;
}

}  // namespace pleach::internal::codemod

#include "codemod/quote/strings.hpp"

#include <charconv>

#include "support/format.hpp"
#include "support/text.hpp"
#include "support/utf8.hpp"

namespace pleach::internal::codemod {
namespace {

struct Literal {
  std::string_view opener;  // With the prefix.
  std::string_view body;
  std::string_view closer;
  std::string type;  // The letters of the prefix that change the type, such as the `b` of bytes.
  bool is_raw;
};

std::optional<Literal> split_literal(std::string_view text, const Language& language) {
  const std::string_view prefix = leading_word(text);
  const std::size_t quote = text.find_first_not_of('#', prefix.size());
  if (quote == std::string_view::npos || std::string_view("\"'`").find(text[quote]) == std::string_view::npos)
    return std::nullopt;
  const bool is_triple = text.size() >= quote + 6 && text[quote + 1] == text[quote] && text[quote + 2] == text[quote];
  if (is_triple && !language.is_named("python")) return std::nullopt;
  std::string type = language.is_named("python") ? lower_case(prefix) : std::string(prefix);
  const bool is_raw =
      std::erase(type, 'r') + std::erase(type, 'R') > 0 || (text[quote] == '`' && language.is_named("go"));
  if (language.is_named("python")) std::erase(type, 'u');
  const bool has_delimiter = is_raw && language.table().has_preprocessor;  // As in R"end(...)end".
  const std::size_t opening = has_delimiter ? text.find('(') + 1 : quote + (is_triple ? 3 : 1);
  const std::size_t closing = opening - prefix.size();
  if (opening <= quote || opening + closing > text.size()) return std::nullopt;
  return Literal{text.substr(0, opening), text.substr(opening, text.size() - opening - closing),
                 text.substr(text.size() - closing), std::move(type), is_raw};
}

/// Reads a number of at most `digits` digits from the start of `rest`.
std::optional<std::uint32_t> take_number(std::string_view& rest, int base, std::size_t digits) {
  std::uint32_t number = 0;
  const auto [end, failure] = std::from_chars(rest.data(), rest.data() + std::min(digits, rest.size()), number, base);
  rest.remove_prefix(static_cast<std::size_t>(end - rest.data()));
  return failure == std::errc() ? std::optional(number) : std::nullopt;
}

std::optional<std::uint32_t> take_code_point(std::string_view& rest, char letter) {
  if (rest.starts_with('{')) {
    rest.remove_prefix(1);
    const std::optional<std::uint32_t> number = take_number(rest, 16, rest.size());
    rest.remove_prefix(std::min<std::size_t>(rest.size(), 1));
    return number;
  }
  const std::optional<std::uint32_t> high = take_number(rest, 16, letter == 'u' ? 4 : 8);
  if (!high || *high / 0x400 != 0xD800 / 0x400 || !rest.starts_with("\\u")) return high;
  rest.remove_prefix(2);
  const std::optional<std::uint32_t> low = take_number(rest, 16, 4);
  return low && *low / 0x400 == 0xDC00 / 0x400 ? std::optional(0x10000 + *high % 0x400 * 0x400 + *low % 0x400)
                                               : std::nullopt;
}

/// Appends the value of the escape whose backslash `rest` follows. Returns false if it is not understood.
bool take_escape(std::string_view& rest, const Literal& literal, const Language& language, std::string& value) {
  const char letter = rest[0];
  const bool is_octal = letter >= '0' && letter <= '7';
  const bool is_python = language.is_named("python");
  if (!is_octal) rest.remove_prefix(1);
  const bool is_unicode =
      (letter == 'u' || (letter == 'U' && !language.is_javascript())) && !(is_python && literal.type == "b");
  if (is_octal || letter == 'x' || is_unicode) {
    const std::optional<std::uint32_t> number =
        is_unicode ? take_code_point(rest, letter)
        : is_octal ? take_number(rest, 8, language.is_named("rust") ? 1 : 3)
                   : take_number(rest, 16, language.table().has_preprocessor ? rest.size() : 2);
    const bool is_byte =
        !is_unicode && (literal.type == "b" || language.is_named("go") || language.table().has_preprocessor);
    if (!number || *number > (is_byte ? 0xFFU : 0x10FFFFU)) return false;
    value += is_byte ? std::string(1, static_cast<char>(*number)) : utf8::encoded(*number);
    return true;
  }
  constexpr std::string_view letters = "ntrbfv\\'\"";
  constexpr std::string_view meanings = "\n\t\r\b\f\v\\'\"";
  if (const std::size_t index = letters.find(letter); index != std::string_view::npos) {
    value += meanings[index];
  } else if (letter == '\n') {
    if (language.is_named("rust")) rest.remove_prefix(std::min(rest.find_first_not_of(" \t\n"), rest.size()));
  } else if (is_python && letter != 'a' && letter != 'N') {
    value.append(1, '\\').append(1, letter);
  } else if (letter == 'a' && !language.is_javascript()) {
    value += '\a';
  } else {
    value += letter;
    return !is_word_character(letter);
  }
  return true;
}

std::optional<std::string> value_of(const Literal& literal, const Language& language) {
  std::string body(literal.body);
  std::erase(body, '\r');
  if (literal.is_raw) return body;
  std::string value;
  for (std::string_view rest = body; !rest.empty();) {
    const char first = rest[0];
    rest.remove_prefix(1);
    if (first != '\\') {
      value += first;
    } else if (rest.empty() || !take_escape(rest, literal, language, value)) {
      return std::nullopt;
    }
  }
  return value;
}

}  // namespace

std::optional<std::string> literal_text(Word term, const Document& document) {
  const Kind* kind = document.kind_of(term);
  if (kind == nullptr || !may_hold_string(*kind)) return std::nullopt;
  std::string text;
  for (const Word part : kind->is(KindRow::is_leaf) ? std::vector{term} : children_in(term, document)) {
    if (!document.is(part, KindRow::is_leaf) || !as_string(slots_in(part)[0])) return std::nullopt;
    text += *as_string(slots_in(part)[0]);
  }
  // A backslash in a JSX attribute is no escape.
  const NodeId node = document.origin_of(term).anchor;
  if (node != no_node && document.tree().name(document.tree()[node].parent) == "jsx_attribute" &&
      text.find('\\') != std::string::npos)
    return std::nullopt;
  return kind->is(KindRow::is_leaf) ? text : formatted("`{}`", text);
}

bool have_same_value(std::string_view one, std::string_view other, const Language& language) {
  const std::optional<Literal> first = split_literal(one, language);
  const std::optional<Literal> second = split_literal(other, language);
  if (one == other || !first || !second || first->type != second->type) return one == other;
  const std::optional<std::string> value = value_of(*first, language);
  return value && value == value_of(*second, language);
}

std::optional<std::string> quoted_like(std::string_view literal, std::string_view model, const Language& language) {
  const std::optional<Literal> from = split_literal(literal, language);
  const std::optional<Literal> to = split_literal(model, language);
  const std::optional<std::string> value = from && to ? value_of(*from, language) : std::nullopt;
  if (!value) return std::nullopt;
  // Keep the escapes as they are written, if they mean the same between the new quotes.
  const std::string special = formatted("\r\n{}{}", to->closer[0], from->is_raw != to->is_raw ? "\\" : "");
  const bool is_plain = from->body.find_first_of(special) == std::string_view::npos;
  std::string text = formatted("{}{}{}", to->opener, from->body, to->closer);
  if (is_plain && have_same_value(text, literal, language)) return text;
  text = to->opener;
  for (const char c : *value) {
    const std::size_t control = std::string_view("\n\r\t").find(c);
    const bool is_special = c == '\\' || c == to->closer.back() || control != std::string_view::npos;
    if (to->is_raw ? is_special && c != '\\' : !is_special && static_cast<unsigned char>(c) < ' ') return std::nullopt;
    if (is_special && !to->is_raw) text += '\\';
    text += control != std::string_view::npos ? "nrt"[control] : c;
  }
  text += to->closer;
  return have_same_value(text, literal, language) ? std::optional(text) : std::nullopt;
}

}  // namespace pleach::internal::codemod

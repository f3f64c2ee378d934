#include "formats/json_mapping.hpp"

#include <algorithm>

#include "formats/aterm_tokens.hpp"
#include "support/utf8.hpp"

namespace pleach::internal::json {
namespace {

constexpr std::string_view hex_digits = "0123456789abcdef";

bool take(std::string_view& text, std::string_view one_of) {
  if (text.empty() || one_of.find(text[0]) == std::string_view::npos) return false;
  text.remove_prefix(1);
  return true;
}

bool take_digits(std::string_view& text) {
  const auto count = static_cast<std::size_t>(std::ranges::find_if_not(text, is_digit) - text.begin());
  text.remove_prefix(count);
  return count > 0;
}

std::string significant_digits(std::string_view number) {
  std::string digits;
  for (const char c : number.substr(0, number.find_first_of("eE"))) {
    if (is_digit(c) && (c != '0' || !digits.empty())) digits += c;
  }
  digits.erase(digits.find_last_not_of('0') + 1);
  return digits;
}

std::optional<std::string_view> plain_string(Word term) { return is_annotated(term) ? std::nullopt : as_string(term); }

bool is_plain_list(Word term) { return is_list(term) && !is_annotated(term); }

/// Whether `list` can be the members of a JSON object: a list of pairs whose keys are text, without annotations on the
/// list, the pairs or the keys.
bool are_members(Word list, const SymbolTable& symbols) {
  for (const Word member : Elements(list)) {
    const auto pair = as_application(member);
    if (!pair || pair->arguments.size() != 2 || !symbols[pair->symbol].name.empty() || is_annotated(member)) {
      return false;
    }
    const auto key = plain_string(pair->arguments[0]);
    if (!key || !is_text(*key)) return false;
  }
  return is_plain_list(list);
}

/// Whether this is a JSON number that neither an integer nor a real represents exactly.
bool needs_keeping_as_text(std::string_view number) {
  std::int64_t integer = 0;
  const auto [end, failure] = std::from_chars(number.data(), number.data() + number.size(), integer);
  const bool is_integer = failure == std::errc() && end == number.data() + number.size() && number != "-0";
  return is_number(number) && !is_integer && !exact_real(number);
}

}  // namespace

bool is_number(std::string_view text) {
  take(text, "-");
  if (!take(text, "0") && !take_digits(text)) return false;
  if (take(text, ".") && !take_digits(text)) return false;
  if (!take(text, "eE")) return text.empty();
  take(text, "+-");
  return take_digits(text) && text.empty();
}

std::optional<double> exact_real(std::string_view number) {
  double value = 0;
  if (number.find_first_of(".eE") == std::string_view::npos) return std::nullopt;
  if (std::from_chars(number.data(), number.data() + number.size(), value).ec != std::errc()) return std::nullopt;
  // `value` is the double nearest to `number`, so if their significant digits agree, their exponents do too.
  return significant_digits(number) == significant_digits(real_text(value)) ? std::optional(value) : std::nullopt;
}

std::optional<unsigned> surrogate_at(std::string_view bytes) {
  const auto bits = [&](std::size_t i) { return static_cast<unsigned char>(bytes[i]) & 0x3fU; };
  if (bytes.size() < 3 || bytes[0] != '\xed' || bits(1) < 0x20) return std::nullopt;
  return 0xd000U | bits(1) << 6 | bits(2);
}

bool is_text(std::string_view bytes) {
  for (std::size_t i = 0; i < bytes.size();) {
    if (static_cast<unsigned char>(bytes[i]) < 0x80) {
      ++i;
      continue;
    }
    const std::string_view rest = bytes.substr(i);
    const auto character = utf8::first_of(rest);
    if (!character) return false;
    // A high surrogate followed by a low one would read back as a single character.
    if (surrogate_at(rest).value_or(0xdc00) < 0xdc00 && surrogate_at(rest.substr(3)).value_or(0) >= 0xdc00)
      return false;
    i += character->size;
  }
  return true;
}

std::string to_hex(std::string_view bytes) {
  std::string digits;
  for (const char c : bytes) {
    const auto byte = static_cast<unsigned char>(c);
    digits += {hex_digits[byte >> 4U], hex_digits[byte & 15U]};
  }
  return digits;
}

std::optional<std::string> from_hex(std::string_view digits) {
  if (digits.size() % 2 != 0 || digits.find_first_not_of(hex_digits) != std::string_view::npos) return std::nullopt;
  std::string bytes;
  for (std::size_t i = 0; i < digits.size(); i += 2) {
    bytes += static_cast<char>(hex_digits.find(digits[i]) << 4U | hex_digits.find(digits[i + 1]));
  }
  return bytes;
}

Shape shape_of(std::string_view name, Children arguments, const SymbolTable& symbols) {
  if (arguments.empty()) {
    if (name == "True") return Shape::true_value;
    if (name == "False") return Shape::false_value;
    return name == "Null" ? Shape::null : Shape::tagged;
  }
  const Word only = arguments.take();
  if (!arguments.empty()) return Shape::tagged;
  if (name == "Object" && are_members(only, symbols)) return Shape::object;
  if (name == "Number" && needs_keeping_as_text(plain_string(only).value_or(""))) return Shape::number;
  return Shape::tagged;
}

std::optional<Tag> tag_of(Word members, const SymbolTable& symbols) {
  Children rest(members);
  if (rest.empty()) return std::nullopt;
  const Word head = rest.take();
  const std::size_t dollars = std::min(key_of(head).find_first_not_of('$'), key_of(head).size());
  if (dollars == 0) return std::nullopt;
  const std::string_view word = key_of(head).substr(dollars);
  const Word first = value_of(head);
  const auto text = plain_string(first);

  if (rest.empty()) {
    if (text && word == "real" && aterm::non_finite_real(*text)) return Tag{Tag::Kind::real, dollars, first, 0};
    if (text && word == "bytes" && !is_text(from_hex(*text).value_or(""))) {
      return Tag{Tag::Kind::bytes, dollars, first, 0};
    }
    return std::nullopt;
  }
  const Word next = rest.take();
  const Word second = value_of(next);
  if (!rest.empty() || !is_plain_list(second)) return std::nullopt;
  if (word == "annotated" && key_of(next) == "annotations" && is_cons(second) && !is_annotated(first)) {
    return Tag{Tag::Kind::annotated, dollars, first, second};
  }
  if (text && word.empty() && key_of(next) == "args" && shape_of(*text, Children(second), symbols) == Shape::tagged) {
    return Tag{Tag::Kind::application, dollars, first, second};
  }
  return std::nullopt;
}

}  // namespace pleach::internal::json

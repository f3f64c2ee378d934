#include "sdf/syntax/cursor.hpp"

#include <algorithm>
#include <charconv>

#include "sdf/syntax/tree.hpp"

namespace pleach::internal::sdf::syntax {

std::string_view Cursor::advance(std::size_t size) {
  const std::string_view taken = text_.substr(at_, size);
  end_of_last_ = at_ += taken.size();
  return taken;
}

std::size_t Cursor::comment_size() const {
  const std::string_view text = rest();
  if (text.starts_with("//") || text.starts_with("%%")) return end_of_line(text, 0);
  if (text.starts_with("/*")) {
    if (const std::size_t end = text.find("*/", 2); end != std::string_view::npos) return end + 2;
    throw Error(error(Code::syntax, {source_, static_cast<std::uint32_t>(at_), 2}, "this comment is never closed"));
  }
  const std::size_t end = text.starts_with('%') ? text.find_first_of("%\r\n", 1) : std::string_view::npos;
  return end != std::string_view::npos && text[end] == '%' ? end + 1 : 0;
}

std::size_t Cursor::start() {
  while (at_ < text_.size()) {
    const char c = text_[at_];
    const std::size_t size = is_space(c) ? 1 : c == '/' || c == '%' ? comment_size() : 0;
    if (size == 0) break;
    at_ += size;
  }
  return at_;
}

bool Cursor::take(std::string_view token) {
  if (!sees(token)) return false;
  advance(token.size());
  return true;
}

void Cursor::expect(std::string_view token) {
  if (!take(token)) fail(formatted("`{}`", token));
}

std::string_view Cursor::word() {
  if (!is_letter(peek())) return {};
  const std::string_view text = rest();
  std::size_t size = 1;
  while (size < text.size() &&
         (is_letter(text[size]) || is_digit(text[size]) || text[size] == '_' || text[size] == '-'))
    ++size;
  while (text[size - 1] == '-') --size;  // It starts `-/-` or `->`.
  return text.substr(0, size);
}

bool Cursor::take_word(std::string_view wanted) { return word() == wanted && take(wanted); }

std::string_view Cursor::expect_word(std::string_view what) {
  if (word().empty()) fail(what);
  return advance(word().size());
}

std::size_t Cursor::number() {
  if (!is_digit(peek())) fail("a number");
  const std::size_t begin = at_;
  std::uint16_t value = 0;
  const auto [end, failure] = std::from_chars(rest().data(), rest().data() + rest().size(), value);
  advance(static_cast<std::size_t>(end - rest().data()));
  if (failure != std::errc()) throw Error(error(Code::too_large, span_from(begin), "this number is above 65535"));
  return value;
}

std::string Cursor::quoted() {
  const char quote = peek();
  if (quote != '"' && quote != '\'') fail("a literal in quotes");
  const std::size_t begin = at_;
  advance(1);
  std::string value;
  while (!rest().empty() && !is_line_break(rest()[0])) {
    const char c = advance(1)[0];
    if (c == quote) return value;
    if (c != '\\' || rest().empty()) {
      value += c;
    } else if (const std::string_view digits = rest().substr(0, 3);
               digits.size() == 3 && std::ranges::all_of(digits, is_digit)) {
      value += utf8::encoded(static_cast<char32_t>(std::stoi(std::string(advance(3)))));
    } else if (const std::size_t escape = std::string_view("ntrf\\\"'").find(rest()[0]); escape != std::string::npos) {
      advance(1);
      value += "\n\t\r\f\\\"'"[escape];
    } else {
      advance(character_at(rest(), 0).size);
      throw Error(error(Code::syntax, span_from(begin), "this literal has an unknown escape")
                      .help("write `\\\\` for a backslash"));
    }
  }
  throw Error(error(Code::syntax, span_from(begin), "this literal is not closed on its line"));
}

Span Cursor::span_from(std::size_t begin) const {
  return {source_, static_cast<std::uint32_t>(begin),
          static_cast<std::uint32_t>(std::max(end_of_last_, begin) - begin)};
}

void Cursor::fail(std::string_view what) {
  if (at_end()) {
    throw Error(error(Code::syntax, span_from(end_of_last_), "expected {}{}", what,
                      at_ == source_->text.size() ? ", but the file ends" : ""));
  }
  const std::size_t size = word().empty() ? character_at(text_, at_).size : word().size();
  const Span found{source_, static_cast<std::uint32_t>(at_), static_cast<std::uint32_t>(size)};
  throw Error(error(Code::syntax, found, "expected {}, but found `{}`", what, found.text()));
}

void Cursor::Nesting::deepen() {
  if (cursor_.depth_ == max_nesting) {
    throw Error(
        error(Code::too_large, cursor_.span_from(cursor_.at_), "this is nested more than {} deep", max_nesting));
  }
  ++cursor_.depth_;
}

}  // namespace pleach::internal::sdf::syntax

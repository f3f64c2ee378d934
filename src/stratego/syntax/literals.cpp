#include "stratego/syntax/literals.hpp"

#include <bit>
#include <charconv>

#include "formats/aterm_tokens.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal::stratego::syntax {
namespace {

/// Decodes the escape whose backslash is at `index`, appends it to `value`, and returns its length. The escapes are
/// those of ATerm text, so that a printed term can be pasted into a program, but the only punctuation that may be
/// escaped is quotes and `\`.
std::size_t unescape(const Span& literal, std::size_t index, std::string& value) {
  const std::string_view text = literal.text().substr(index);
  const bool may_be_one =
      std::isalnum(static_cast<unsigned char>(text[1])) != 0 || text[1] == '"' || text[1] == '\'' || text[1] == '\\';
  if (std::string_view rest = text; may_be_one && aterm::take_escape(rest, value)) return text.size() - rest.size();
  const Span escape{literal.file, literal.offset + static_cast<std::uint32_t>(index), 2};
  throw Error(error(Code::syntax, escape, "this backslash starts no escape")
                  .note(R"(the escapes are \a \b \t \n \v \f \r \e, \u0041, \U00000041, \x41, \101, \" \' and \\)")
                  .help(R"(write `\\` for a backslash)"));
}

}  // namespace

std::int64_t integer_value(const Span& literal) {
  const std::string_view text = literal.text();
  std::int64_t value = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), value).ec == std::errc()) return value;
  throw Error(error(Code::too_large, literal, "this integer does not fit in 64 bits")
                  .note("integers run from -9223372036854775808 to 9223372036854775807"));
}

std::int64_t character_value(const Span& literal) {
  const std::string_view bytes = literal.text().substr(1, literal.length - 2);
  if (bytes == "\\ ") return ' ';
  if (bytes.size() == 2 && bytes[0] == '\\') {
    std::string escaped;
    unescape(literal, 1, escaped);
    return escaped[0];
  }

  const auto first = static_cast<unsigned char>(bytes[0]);
  if (bytes.size() == 1 && first < 0x80) return first;
  if (bytes.size() == 1 || bytes.size() > 4 || std::countl_one(first) != std::ssize(bytes)) {
    throw Error(error(Code::encoding, literal, "this character is not in UTF-8").help("save the file as UTF-8"));
  }
  std::int64_t value = first & (0x7f >> bytes.size());
  for (const char byte : bytes.substr(1)) value = value << 6 | (byte & 0x3f);
  return value;
}

std::string string_value(const Span& literal) {
  const std::string_view text = literal.text();
  std::string value;
  for (std::size_t i = 1; i + 1 < text.size(); ++i) {
    if (text[i] == '\\') {
      i += unescape(literal, i, value) - 1;
    } else if (text[i] != '\r') {
      value += text[i];
    } else if (text[i + 1] != '\n') {
      value += '\n';
    }
  }
  return value;
}

}  // namespace pleach::internal::stratego::syntax

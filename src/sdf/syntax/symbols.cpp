// Symbols, character classes and the lookaheads of restrictions.
#include <algorithm>
#include <charconv>

#include "sdf/syntax/phrases.hpp"

namespace pleach::internal::sdf::syntax {
namespace {

/// Reads the digits of `\10`, `\012`, `\0xA` or `\0b1010`.
char32_t read_code_point(Cursor& in, std::size_t begin) {
  const int base = in.rest().starts_with("0x") ? 16 : in.rest().starts_with("0b") ? 2 : in.rest()[0] == '0' ? 8 : 10;
  if (base == 16 || base == 2) in.advance(2);
  const std::string_view digits = in.rest();
  std::uint32_t code = 0;
  const auto [end, failure] = std::from_chars(digits.data(), digits.data() + digits.size(), code, base);
  in.advance(static_cast<std::size_t>(end - digits.data()));
  if (failure == std::errc() && code <= utf8::last_code) return code;
  throw Error(error(Code::syntax, in.span_from(begin), "this is not a Unicode code point"));
}

char32_t read_class_member(Cursor& in) {
  const std::size_t begin = in.start();
  const char first = in.peek();
  if (in.take("\\TOP") || in.take("\\EOF")) return utf8::last_code;
  if (in.take("\\BOT")) return 0;
  if (in.at_end()) in.fail("`]`");
  if (first == '\\' && in.rest().size() > 1) {
    in.advance(1);
    if (is_digit(in.rest()[0])) return read_code_point(in, begin);
  }
  const utf8::Character character = character_at(in.rest(), 0);
  const char plain = in.advance(character.size)[0];
  if (first != '\\') {
    if (is_letter(plain) || is_digit(plain) || plain == '_' || character.code >= 128) return character.code;
    throw Error(error(Code::syntax, in.span_from(begin), "in a character class, `{}` needs a backslash", plain));
  }
  if (!is_letter(plain)) return character.code;
  const std::size_t escape = std::string_view("ntrfv").find(plain);
  if (escape != std::string_view::npos) return static_cast<char32_t>("\n\t\r\f\v"[escape]);
  throw Error(error(Code::syntax, in.span_from(begin), "`\\{}` is not an escape of SDF3", plain)
                  .help("write a character by its number, as in `\\0x3b1`"));
}

CharClass read_class(Cursor& in, int precedence = 0);

CharClass read_class_operand(Cursor& in) {
  const Cursor::Nesting nesting(in);
  if (in.take("~")) return ~read_class_operand(in);
  if (in.take("(")) {
    CharClass inner = read_class(in);
    in.expect(")");
    return inner;
  }
  if (!in.take("[")) in.fail("a character class");
  std::vector<CharClass::Range> ranges;
  while (!in.take("]")) {
    const char32_t first = read_class_member(in);
    const char32_t last = in.take("-") ? read_class_member(in) : first;
    if (first <= last) ranges.emplace_back(first, last);  // Real grammars have ranges such as `a-F`, which are empty.
  }
  return CharClass(std::move(ranges));
}

/// Applies the operators that follow `left` and bind at least as tightly as `precedence`: 0 for `\/`, 1 for `/\`, and 2
/// for `/`.
CharClass with_class_operators(Cursor& in, CharClass left, int precedence) {
  while (true) {
    if (precedence <= 0 && in.take("\\/")) {
      left = left | read_class(in, 1);
    } else if (precedence <= 1 && in.take("/\\")) {
      left = left & read_class(in, 2);
    } else if (!in.sees("/\\") && in.take("/")) {
      left = left & ~read_class_operand(in);
    } else {
      return left;
    }
  }
}

CharClass read_class(Cursor& in, int precedence) {
  return with_class_operators(in, read_class_operand(in), precedence);
}

/// Whether the `{` that comes next opens `{A ","}*` or `{A ","}+`, as against attributes or a group of priorities.
bool starts_separated_list(Cursor& in) {
  const std::string_view text = in.rest();
  std::size_t depth = 0;
  char quote = 0;
  for (std::size_t at = 0; at < text.size() && depth <= max_nesting; ++at) {
    const char c = text[at];
    if (c == '\\') {
      ++at;
    } else if (quote != 0) {
      if (c == quote || c == '\n') quote = 0;
    } else if (c == '"' || c == '\'') {
      quote = c;
    } else if (c == '{') {
      ++depth;
    } else if (c == '}' && --depth == 0) {
      const std::size_t next = text.find_first_not_of(" \t", at + 1);
      return next != std::string_view::npos && (text[next] == '*' || text[next] == '+');
    }
  }
  return depth > max_nesting;
}

/// Reads `name:` or `"name":`, if that comes next.
std::optional<std::string> read_label(Cursor& in) {
  const Cursor::Mark before = in.mark();
  std::string label(in.peek() == '"' ? in.quoted() : in.advance(in.word().size()));
  if (!label.empty() && in.take(":")) return label;
  in.rewind(before);
  return std::nullopt;
}

Symbol read_sort(Cursor& in) {
  const std::size_t begin = in.start();
  std::string_view name = in.word();
  if (name.empty() || !is_upper(name[0])) in.fail("a symbol, such as a sort or a literal");
  for (const std::string_view suffix : {"-CF", "-LEX", "-VAR"}) {
    if (name.ends_with(suffix)) name.remove_suffix(suffix.size());
  }
  in.advance(name.size());
  if (in.rest().starts_with("[[")) {
    throw Error(error(Code::unsupported, in.span_from(begin), "a sort with parameters is SDF2, which pleach lacks"));
  }
  return {.form = Form::sort,
          .span = in.span_from(begin),
          .text = std::string(name),
          .name_offset = static_cast<std::uint32_t>(begin)};
}

Symbol read_primary(Cursor& in) {
  const std::size_t begin = in.start();
  Symbol symbol{Form::sequence, {}};
  if (const char c = in.peek(); c == '"' || c == '\'') {
    symbol.form = c == '"' ? Form::literal : Form::caseless_literal;
    symbol.text = in.quoted();
  } else if (c == '[' || c == '~') {
    symbol.form = Form::characters;
    symbol.characters = read_class_operand(in);
  } else if (in.take("{")) {
    symbol.parts.push_back(read_symbol(in));
    if (in.peek() != '"' && in.peek() != '\'') in.fail("a literal that separates the elements");
    symbol.parts.push_back(read_primary(in));
    in.expect("}");
    symbol.form = in.take("*") ? Form::star : Form::plus;
    if (symbol.form == Form::plus && !in.take("+")) in.fail("`*` or `+`");
  } else if (in.take("(")) {
    while (!in.take(")")) symbol.parts.push_back(read_symbol(in));
    if (symbol.parts.size() == 1) symbol = Symbol(std::move(symbol.parts[0]));
  } else {
    return read_sort(in);
  }
  if (symbol.form == Form::characters) symbol.characters = with_class_operators(in, symbol.characters, 0);
  symbol.span = in.span_from(begin);
  return symbol;
}

Symbol read_postfixed(Cursor& in) {
  Cursor::Nesting nesting(in);
  const std::size_t begin = in.start();
  Symbol symbol = read_primary(in);
  while (true) {
    if (in.take("-CF")) {
      symbol.level = Level::context_free;
    } else if (in.take("-LEX")) {
      symbol.level = Level::lexical;
    } else if (const char c = in.peek(); c == '?' || c == '*' || c == '+') {
      nesting.deepen();
      in.advance(1);
      Symbol outer{c == '?' ? Form::optional : c == '*' ? Form::star : Form::plus, in.span_from(begin)};
      outer.parts.push_back(std::move(symbol));
      symbol = std::move(outer);
    } else {
      return symbol;
    }
  }
}

std::vector<Lookahead> read_lookahead(Cursor& in) {
  const Cursor::Nesting nesting(in);
  std::vector<Lookahead> all;
  if (in.take("[[")) {
    do {
      std::ranges::move(read_lookahead(in), std::back_inserter(all));
    } while (in.take(","));
    in.expect("]]");
    return all;
  }
  CharClass first;
  if (in.take("(")) {
    all = read_lookaheads(in);
    in.expect(")");
    if (all.size() != 1 || all[0].size() != 1) return all;
    first = with_class_operators(in, all[0][0], 0);
  } else {
    first = read_class(in);
  }
  all = in.take(".") ? read_lookahead(in) : std::vector<Lookahead>(1);
  for (Lookahead& each : all) each.insert(each.begin(), first);
  return all;
}

}  // namespace

bool starts_symbol(Cursor& in) {
  const char c = in.peek();
  if (c == '{') return starts_separated_list(in);
  if (is_upper(c) || c == '"' || c == '\'' || c == '[' || c == '~' || c == '(') return true;
  const Cursor::Mark before = in.mark();
  const bool has_label = read_label(in).has_value();
  in.rewind(before);
  return has_label;
}

Symbol read_symbol(Cursor& in) {
  const auto label_offset = static_cast<std::uint32_t>(in.start() + (in.peek() == '"' ? 1 : 0));
  const std::optional<std::string> label = read_label(in);
  const std::size_t begin = in.start();
  Symbol symbol = read_postfixed(in);
  if (in.sees("|")) {
    Symbol choice{Form::alternative, {}};
    choice.parts.push_back(std::move(symbol));
    while (in.take("|")) choice.parts.push_back(read_postfixed(in));
    choice.span = in.span_from(begin);
    symbol = std::move(choice);
  }
  if (label) {
    symbol.label = *label;
    symbol.label_offset = label_offset;
  }
  return symbol;
}

std::vector<Lookahead> read_lookaheads(Cursor& in) {
  std::vector<Lookahead> all;
  do {
    std::ranges::move(read_lookahead(in), std::back_inserter(all));
  } while (in.take("|"));
  return all;
}

}  // namespace pleach::internal::sdf::syntax

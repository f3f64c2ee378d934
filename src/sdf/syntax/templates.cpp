// Templates: `<if <Exp> then <Stm>>`, or the same in square brackets.
#include <charconv>

#include "sdf/syntax/phrases.hpp"

namespace pleach::internal::sdf::syntax {
namespace {

class TemplateReader {
 public:
  TemplateReader(Cursor& in, TemplateStyle style)
      : in_(in), style_(style), begin_(in.start()), open_(in.peek()), close_(open_ == '<' ? '>' : ']') {}

  std::vector<TemplatePart> read() && {
    const std::size_t width = style_ == TemplateStyle::doubled ? 2 : 1;
    in_.expect(std::string(width, open_));
    while (!in_.rest().starts_with(close_)) {
      if (in_.rest().empty()) {
        const Span all = in_.span_from(begin_);
        throw Error(error(Code::unbalanced_bracket, {all.file, all.offset, 1}, "this template is never closed"));
      }
      read_part();
    }
    in_.expect(std::string(width, close_));
    return std::move(parts_);
  }

 private:
  using Kind = TemplatePart::Kind;

  void read_part() {
    const std::string_view text = in_.rest();
    const bool is_escape = style_ != TemplateStyle::without_escapes && text.size() > 1 && text[0] == '\\' &&
                           (text[1] == open_ || text[1] == close_ || text[1] == '\\');
    if (is_escape) return add(Kind::text, in_.advance(2).substr(1));
    in_.advance(text.starts_with("\r\n") ? 2 : 1);
    if (is_line_break(text[0])) {
      parts_.push_back({Kind::newline});
    } else if (text[0] == ' ' || text[0] == '\t') {
      add(Kind::blanks, text[0] == ' ' ? " " : "  ");
    } else if (text[0] != open_) {
      add(Kind::text, text.substr(0, 1));
    } else if (in_.rest().starts_with('\\')) {
      read_escapes();
    } else if (in_.rest().starts_with(close_)) {
      in_.advance(1);
      parts_.push_back({Kind::boundary});
    } else {
      read_placeholder();
    }
  }

  void add(Kind kind, std::string_view text) {
    if (parts_.empty() || parts_.back().kind != kind) parts_.push_back({kind});
    parts_.back().text += text;
  }

  /// Reads the rest of `<\n>`, `<\ >` or `<\u3b1>`, which are part of a literal, or of `<\\>`, which joins two lines.
  void read_escapes() {
    if (in_.rest().starts_with(std::string("\\\\") + close_)) {
      in_.advance(end_of_line(in_.rest(), 0));
      in_.advance(in_.rest().starts_with("\r\n") ? 2 : 1);
      return;
    }
    while (in_.rest().size() > 1 && in_.rest()[0] == '\\') {
      const std::size_t begin = in_.start();
      const char c = in_.advance(2)[1];
      const std::string_view digits = in_.rest();
      std::uint32_t code = 0;
      const auto [end, failure] = std::from_chars(digits.data(), digits.data() + digits.size(), code, 16);
      if (c == 'u' && failure == std::errc() && code <= utf8::last_code) {
        in_.advance(static_cast<std::size_t>(end - digits.data()));
        add(Kind::text, utf8::encoded(code));
      } else if (const std::size_t escape = std::string_view("ntr \\\"'").find(c); escape != std::string_view::npos) {
        add(Kind::text, std::string_view("\n\t\r \\\"'").substr(escape, 1));
      } else {
        throw Error(error(Code::syntax, in_.span_from(begin), "this is not an escape of a template"));
      }
    }
    in_.expect({&close_, 1});
  }

  void read_placeholder() {
    if (!starts_symbol(in_))
      in_.fail(formatted("a symbol in this placeholder (write `\\{0}` for the text `{0}`)", open_));
    Symbol symbol = read_symbol(in_);
    // Options other than `separator` are for editors.
    for (bool has_more = in_.take(";"); has_more; has_more = in_.take(",")) {
      const std::string_view option = in_.expect_word("an option, such as `separator=\",\"`");
      if (!in_.take("=")) continue;
      const std::size_t begin = in_.start();
      std::string value = in_.quoted();
      if (option == "separator" && (symbol.form == Form::star || symbol.form == Form::plus) && symbol.parts.size() == 1)
        symbol.parts.push_back({Form::literal, in_.span_from(begin), std::move(value)});
    }
    in_.expect({&close_, 1});
    parts_.push_back({.kind = Kind::placeholder, .symbol = std::move(symbol)});
  }

  Cursor& in_;
  TemplateStyle style_;
  std::size_t begin_;
  char open_;
  char close_;
  std::vector<TemplatePart> parts_;
};

}  // namespace

std::vector<TemplatePart> read_template(Cursor& in, TemplateStyle style) { return TemplateReader(in, style).read(); }

}  // namespace pleach::internal::sdf::syntax

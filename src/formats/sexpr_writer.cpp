#include <algorithm>
#include <cmath>

#include "formats/annotations.hpp"
#include "formats/aterm_tokens.hpp"
#include "formats/sexpr.hpp"
#include "formats/sexpr_tokens.hpp"
#include "support/format.hpp"
#include "support/utf8.hpp"

namespace pleach::internal {
namespace sexpr {
namespace {

bool has_special(std::string_view name) {
  for (; !name.empty(); name.remove_prefix(1)) {
    const Byte kind = kind_of(name[0]);
    if (kind == Byte::beyond_ascii ? space_size(name) > 0 : kind != Byte::plain) return true;
  }
  return false;
}

bool reads_as_symbol(std::string_view name) {
  if (name.empty() || name == "." || (name[0] == '#' && !name.starts_with("#%"))) return false;
  return !has_special(name) && number_kind(name) == Number::none;
}

std::optional<char32_t> only_character(std::string_view bytes) {
  const auto character = utf8::first_of(bytes);
  if (!character || character->size != bytes.size() || utf8::is_surrogate(character->code)) return std::nullopt;
  return character->code;
}

class FormWriter {
 public:
  FormWriter(const SymbolTable& symbols, Output& out) : symbols_(symbols), out_(out) {}

  void write(Word term) {
    start(term);
    while (!open_.empty()) {
      Open& top = open_.back();
      if (!top.children.empty()) {
        if (std::exchange(top.needs_space, true)) out_.put(' ');
        start(top.children.take());
      } else if (top.tail != detail::no_term) {
        out_.put(" . ");
        start(std::exchange(top.tail, detail::no_term));
      } else {
        out_.put(')');
        open_.pop_back();
      }
    }
  }

 private:
  struct Open {
    Children children;
    bool needs_space;
    Word tail = detail::no_term;
  };

  void start(Word term) {
    if (is_annotated(term)) {
      out_.put("(#:annotated ");
      open_.push_back({Children(annotation_list(term)), true});
    }
    if (const auto application = as_application(term)) return start_application(*application);
    if (const auto bytes = as_string(term)) return put_string(*bytes);
    if (const auto integer = as_integer(term)) return aterm::put_integer(out_, *integer);
    if (const auto real = as_real(term)) {
      return out_.put(std::isnan(*real) ? "+nan.0" : real_text(*real) + (std::isinf(*real) ? ".0" : ""));
    }
    out_.put('(');
    open_.push_back({Children(term), false});
  }

  void start_application(const Application& application) {
    const std::string& name = symbols_[application.symbol].name;
    if (start_form(name, application.arguments)) return;
    out_.put('(');
    if (!name.empty()) put_symbol(unquoted_string(name).value_or(name));
    open_.push_back({Children(application.arguments), !name.empty()});
  }

  /// Writes, or starts to write, an application that has its own syntax, such as `Sym("x")` or `Vector([1])`. Returns
  /// false for any other.
  bool start_form(std::string_view name, std::span<const Word> arguments) {
    if (arguments.empty()) {
      if (name != true_name && name != false_name) return false;
      out_.put(name == true_name ? "#t" : "#f");
      return true;
    }
    const Word first = arguments[0];
    if (is_annotated(first)) return false;
    const auto text = arguments.size() == 1 ? as_string(first) : std::nullopt;
    if (text && name == symbol_name) {
      put_symbol(*text);
    } else if (text && name == keyword_name) {
      out_.put("#:");
      has_special(*text) ? put_quoted(*text) : out_.put(*text);
    } else if (const auto code = text && name == character_name ? only_character(*text) : std::nullopt) {
      put_character(*code, *text);
    } else if (arguments.size() == 1 && name == vector_name && is_list(first)) {
      out_.put("#(");
      open_.push_back({Children(first), false});
    } else if (arguments.size() == 2 && name == dotted_name && is_cons(first)) {
      out_.put('(');
      open_.push_back({Children(first), false, arguments[1]});
    } else {
      return false;
    }
    return true;
  }

  void put_symbol(std::string_view name) {
    reads_as_symbol(name) && !utf8::starts_like_utf16(name) ? out_.put(name) : put_quoted(name);
  }

  /// Writes a name between bars. A `|` or a CR is written outside the bars with a backslash, since inside them it would
  /// end the name or be dropped from a CRLF.
  void put_quoted(std::string_view name) {
    out_.put('|');
    for (const char c : name) {
      c == '|' || c == '\r' ? out_.put(std::string{'|', '\\', c, '|'}) : out_.put(c);
    }
    out_.put('|');
  }

  void put_character(char32_t code, std::string_view text) {
    out_.put("#\\");
    const auto* named = std::ranges::find(named_characters, code, &NamedCharacter::code);
    if (named != named_characters.end()) return out_.put(named->name);
    out_.put(is_control(text[0]) || space_size(text) > 0 ? formatted("u{:04X}", std::uint32_t{code}) : text);
  }

  void put_string(std::string_view bytes) {
    const bool is_text = utf8::is_valid(bytes);
    out_.put(is_text ? "\"" : "#\"");
    for (const char c : bytes) {
      const auto byte = static_cast<unsigned char>(c);
      if (!aterm::has(c, aterm::needs_escape) && (is_text || byte < 0x80)) {
        out_.put(c);
      } else if (const std::size_t letter = escaped_characters.find(c); letter != std::string_view::npos) {
        out_.put(std::string{'\\', escape_letters[letter]});
      } else {
        out_.put(formatted("\\{:03o}", byte));
      }
    }
    out_.put('"');
  }

  const SymbolTable& symbols_;
  Output& out_;
  std::vector<Open> open_;
};

}  // namespace
}  // namespace sexpr

void write_sexpr(Word term, const SymbolTable& symbols, Output& output) {
  sexpr::FormWriter writer(symbols, output);
  if (!is_list(term) || is_annotated(term)) return writer.write(term);
  for (Children forms(term); !forms.empty();) {
    writer.write(forms.take());
    if (!forms.empty()) output.put('\n');
  }
}

}  // namespace pleach::internal

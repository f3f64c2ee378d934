// Reads ATerm text in one pass, without recursion. Every scanning loop stops at the NUL that ends a std::string, so
// none needs a bounds check.
#include "formats/aterm_tokens.hpp"
#include "formats/term_stack.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal {
namespace {

using namespace aterm;

void refuse_other_formats(const SourceFile& file) {
  using namespace std::string_view_literals;
  for (const auto& [mark, name] : {std::pair{"\0\x8b\xaf"sv, "the binary ATerm format BAF"},
                                   {"?"sv, "the streamable ATerm format SAF"},
                                   {"!"sv, "the shared ATerm format TAF"}}) {
    if (!file.text.starts_with(mark)) continue;
    throw Error(error(Code::unsupported_format, {}, "`{}` seems to be in {}, and only text is read", file.path, name)
                    .help("have the tool that made it write text, as with WriteToTextFile or without -b"));
  }
}

const char* skip_space(const char* at) {
  while (has(*at, is_layout)) ++at;
  return at;
}

const char* skip_digits(const char* at) {
  while (is_digit(*at)) ++at;
  return at;
}

bool ends_at(const SourceFile& file, std::size_t offset) {
  return skip_space(file.text.data() + offset) == file.text.data() + file.text.size();
}

template <bool with_origins>
class Reader {
 public:
  Reader(const Source& source, Heap& heap, SymbolTable& symbols)
      : source_(source), text_(source->text), heap_(heap), symbols_(symbols), terms_(heap, symbols) {}

  Term read_whole() {
    const char* at = read_term(text_.data());
    if (from(at).empty()) return terms_.pop();
    if (std::string_view(")]}>").find(*at) != std::string_view::npos) {
      throw Error(error(Code::unbalanced_bracket, span(at, at + 1), "this `{}` closes nothing", *at));
    }
    throw Error(unexpected(at, "the end of the text").note("a file holds one term; a list `[a,b]` holds several"));
  }

  Term read_next(std::size_t& offset) {
    is_one_of_several_ = true;
    offset = offset_of(read_term(text_.data() + offset));
    return terms_.pop();
  }

 private:
  /// Where a constructor's name is in the text, including any quotes and escapes. A tuple's name is empty.
  struct Name {
    std::uint32_t offset = 0;
    std::uint32_t size = 0;
    std::uint32_t hash = 0;
  };

  /// A bracket that has not been closed yet.
  struct Open {
    Name name;
    std::uint32_t opener;  // The offset of the bracket.
    std::uint32_t first;   // The index in `terms_` of the first term inside the bracket.
    char closer;
  };

  struct CachedSymbol {
    std::uint32_t offset;
    std::uint32_t size;
    std::uint32_t arity;
    SymbolId symbol;  // 0 marks an unused entry; no name has that id.
  };

  [[nodiscard]] std::uint32_t offset_of(const char* at) const { return static_cast<std::uint32_t>(at - text_.data()); }
  [[nodiscard]] std::string_view from(const char* at) const { return text_.substr(offset_of(at)); }
  [[nodiscard]] Span span(const char* first, const char* last) const {
    return {source_, offset_of(first), static_cast<std::uint32_t>(last - first)};
  }

  /// If origins are wanted, sets that of the term on top of `terms_` to the text from `start` to `end`. Returns `end`.
  const char* with_origin([[maybe_unused]] const char* start, const char* end) {
    if constexpr (with_origins) terms_.set_origin(heap_.origins().add(span(start, end)));
    return end;
  }

  /// Reads the term at `at` and pushes it on `terms_`. Returns the position after it and any white space that follows.
  const char* read_term(const char* at) {
    for (;;) {
      at = read_start(at);
      // Read the annotations and closing brackets that follow, up to the comma before the next term.
      for (bool takes_annotations = true;;) {
        at = skip_space(at);
        if (*at == '{' && takes_annotations) {
          if (const char* inside = open({}, at, '}')) {
            at = inside;
            break;
          }
          at = skip_space(at + 1) + 1;
          takes_annotations = false;
          continue;
        }
        if (open_.empty()) return at;
        const char closer = open_.back().closer;
        if (*at == ',' && closer != '>') {
          ++at;
          break;
        }
        if (*at != closer) refuse_after_term(at);
        close(++at);
        takes_annotations = closer != '}';
      }
    }
  }

  /// Reads names and opening brackets, as in `f([g(1`, until it reaches a term without children. Pushes that term on
  /// `terms_`, and returns the position after it.
  const char* read_start(const char* at) {
    for (;;) {
      at = skip_space(at);
      const char* start = at;
      Name name;
      if (has(*at, starts_name) || *at == '\\') {
        at = skip_space(read_name(at, name));
        if (*at != '(') {
          terms_.push(symbols_.constant(symbol_of(name, 0)));
          with_origin(start, start + name.size);
          return at;
        }
      } else if (*at == '"') {
        std::string_view bytes;
        const char* end = read_string(at, bytes);
        name = {offset_of(at), static_cast<std::uint32_t>(end - at), static_cast<std::uint32_t>(bytes.size())};
        at = is_one_of_several_ && open_.empty() ? end : skip_space(end);
        // A quoted constructor without arguments is a string.
        if (*at != '(' || *skip_space(at + 1) == ')') {
          terms_.push_string(bytes);
          return with_origin(start, *at == '(' ? skip_space(at + 1) + 1 : end);
        }
      } else if (is_digit(*at) || *at == '-' || *at == '+') {
        return with_origin(start, read_number(at));
      } else if (*at != '(' && *at != '[' && *at != '<') {
        refuse(at, "a term");
      }
      const char closer = *at == '(' ? ')' : *at == '[' ? ']' : '>';
      if (const char* inside = open(name, at, closer)) {
        at = inside;
        continue;
      }
      at = skip_space(at + 1);
      if (closer == '>') refuse(at, "a term");
      terms_.push(closer == ']' ? empty_list : symbols_.constant(symbol_of(name, 0)));
      return with_origin(start, at + 1);
    }
  }

  /// Pushes the bracket at `opener` on `open_`, and returns where its first child starts. If `closer` follows at once,
  /// as in `[]`, pushes nothing and returns null.
  const char* open(Name name, const char* opener, char closer) {
    const char* inside = skip_space(opener + 1);
    if (*inside == closer) return nullptr;
    open_.push_back({name, offset_of(opener), terms_.size(), closer});
    return inside;
  }

  void close(const char* end) {
    const Open& top = open_.back();
    if (top.closer == ')') {
      terms_.apply(symbol_of(top.name, terms_.size() - top.first), top.first);
    } else if (top.closer == '>') {
      terms_.apply(symbols_.intern(placeholder_name, 1), top.first);
    } else {
      terms_.list(top.first);
      if (top.closer == '}') terms_.annotate();
    }
    if (top.closer != '}') with_origin(text_.data() + (top.name.size > 0 ? top.name.offset : top.opener), end);
    open_.pop_back();
  }

  const char* read_name(const char* start, Name& name) const {
    std::uint32_t hash = 0;
    for (const char* at = start;;) {
      for (; has(*at, continues_name); ++at) hash = hash * 33 + static_cast<unsigned char>(*at);
      if (*at != '\\') {
        name = {offset_of(start), static_cast<std::uint32_t>(at - start), hash};
        return at;
      }
      std::string_view rest = from(at);
      if (std::string unused; !take_escape(rest, unused)) refuse_escape(at);
      at = rest.data();
    }
  }

  /// Decodes a string literal into `bytes`, which stays valid until the next call. Returns the end of the literal.
  const char* read_string(const char* quote, std::string_view& bytes) {
    const char* at = quote + 1;
    while (!has(*at, needs_escape)) ++at;
    bytes = {quote + 1, at};
    if (*at == '"') return at + 1;
    unescaped_ = bytes;
    at += unescape(from(at), unescaped_);
    if (from(at).empty() || from(at) == "\\") {
      throw Error(error(Code::syntax, span(quote, quote + 1), "this string is never closed"));
    }
    if (*at != '"') refuse_escape(at);
    bytes = unescaped_;
    return at + 1;
  }

  const char* read_number(const char* start) {
    const char* digits = is_digit(*start) ? start : start + 1;
    const char* whole_end = skip_digits(digits);
    if (whole_end == digits) {
      const auto value = non_finite_real(from(start).substr(0, 4));
      if (!value) refuse(digits, "a digit");
      terms_.push(make_real(heap_, *value));
      return start + 4;
    }
    const char* end = whole_end;
    if (*end == '.' && is_digit(end[1])) end = skip_digits(end + 1);
    if (*end == 'e' || *end == 'E') {
      const char* exponent = end[1] == '-' || end[1] == '+' ? end + 2 : end + 1;
      if (is_digit(*exponent)) end = skip_digits(exponent);
    }
    const auto parsed = [&](auto value, std::string_view kind) {
      if (std::from_chars(*start == '+' ? digits : start, end, value).ec == std::errc()) return value;
      throw Error(error(Code::too_large, span(start, end), "this {} does not fit in 64 bits", kind));
    };
    terms_.push(end == whole_end ? make_integer(heap_, parsed(std::int64_t{}, "integer"))
                                 : make_real(heap_, parsed(double{}, "real")));
    return end;
  }

  /// Returns the symbol for a name. A small cache, whose entries point at earlier uses in the text, avoids most lookups
  /// in the symbol table.
  SymbolId symbol_of(Name name, std::uint32_t arity) {
    CachedSymbol& known = symbol_cache_[(name.hash + arity) * 0x9e3779b1U >> (32 - cache_bits)];
    if (known.symbol == 0 || known.size != name.size || known.arity != arity ||
        std::memcmp(text_.data() + known.offset, text_.data() + name.offset, name.size) != 0) [[unlikely]] {
      known = {name.offset, name.size, arity, intern(text_.substr(name.offset, name.size), arity)};
    }
    return known.symbol;
  }

  SymbolId intern(std::string_view spelling, std::uint32_t arity) {
    if (is_plain_name(spelling)) return symbols_.intern(spelling, arity);
    const bool is_quoted = spelling[0] == '"';
    std::string bytes;
    unescape(spelling.substr(is_quoted ? 1 : 0), bytes);
    return symbols_.intern(is_quoted ? quoted_string(bytes) : bytes, arity);
  }

  [[nodiscard]] Diagnostic unexpected(const char* at, std::string_view wanted) const {
    if (from(at).empty()) return error(Code::syntax, span(at, at), "expected {}, but the text ends", wanted);
    const char* end = at + 1;
    while (end < at + 4 && is_continuation_byte(*end)) ++end;
    const auto byte = static_cast<unsigned char>(*at);
    const bool is_visible = (byte > ' ' && byte < 0x7f) || (byte >= 0xc2 && end > at + 1);
    const std::string found =
        is_visible ? formatted("`{}`", span(at, end).text()) : formatted("the byte 0x{:02x}", byte);
    return error(Code::syntax, span(at, end), "expected {}, not {}", wanted, found);
  }

  [[noreturn]] void refuse(const char* at, std::string_view wanted) const {
    if (from(at).empty() && !open_.empty()) {
      const Span opener{source_, open_.back().opener, 1};
      throw Error(error(Code::unbalanced_bracket, opener, "this `{}` is never closed", opener.text()));
    }
    if (*at == '{' && at == skip_space(text_.data())) {
      throw Error(unexpected(at, wanted).help("to read JSON, use --from json"));
    }
    throw Error(unexpected(at, wanted));
  }

  [[noreturn]] void refuse_after_term(const char* at) const {
    const char closer = open_.back().closer;
    refuse(at, closer == '>' ? "`>`" : formatted("`,` or `{}`", closer));
  }

  [[noreturn]] void refuse_escape(const char* at) const {
    throw Error(
        error(Code::syntax, span(at, at + 2), "this is not a valid escape")
            .note(
                R"(the escapes are \a \b \t \n \v \f \r \e, \u0041, \U00000041, \x41, \101, and \ before punctuation)"));
  }

  static constexpr unsigned cache_bits = 10;

  const Source& source_;
  std::string_view text_;
  Heap& heap_;
  SymbolTable& symbols_;
  TermStack terms_;
  std::vector<Open> open_;
  std::string unescaped_;
  /// True when the text holds a series of terms. A top-level `"a"` followed by white space and `(1,2)` is then two
  /// terms, and not a quoted constructor with arguments.
  bool is_one_of_several_ = false;
  std::array<CachedSymbol, std::size_t{1} << cache_bits> symbol_cache_{};
};

}  // namespace

Term read_aterm(const Source& source, Heap& heap, SymbolTable& symbols, bool with_origins) {
  refuse_other_formats(*source);
  refuse_if_empty(source, "a term");
  return with_origins ? Reader<true>(source, heap, symbols).read_whole()
                      : Reader<false>(source, heap, symbols).read_whole();
}

std::optional<Term> read_next_aterm(const Source& source, std::size_t& offset, Heap& heap, SymbolTable& symbols) {
  refuse_other_formats(*source);
  if (ends_at(*source, offset)) return std::nullopt;
  return Reader<false>(source, heap, symbols).read_next(offset);
}

}  // namespace pleach::internal

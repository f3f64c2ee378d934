// Builds terms from the tokens of s-expressions. Open brackets and quotes are kept on an explicit stack, so the input
// may be of any depth.
#include "formats/sexpr.hpp"
#include "formats/sexpr_lexer.hpp"
#include "formats/term_stack.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal {
namespace sexpr {
namespace {

class FormReader {
 public:
  FormReader(const Source& source, Heap& heap, SymbolTable& symbols, bool with_origins)
      : source_(source),
        heap_(heap),
        symbols_(symbols),
        with_origins_(with_origins),
        sym_(symbols.intern(symbol_name, 1)),
        lexer_(source),
        terms_(heap, symbols) {}

  Term read() {
    for (Token token = lexer_.next(); token.kind != Token::Kind::end; token = lexer_.next()) take(token);
    if (!open_.empty()) {
      refuse_if_waiting_for_form();
      const Span opener = span_of(open_.back());
      throw Error(error(Code::unbalanced_bracket, opener, "this `{}` is never closed", opener.text()));
    }
    terms_.list(0);
    set_origin(0, static_cast<std::uint32_t>(source_->text.size()));
    return terms_.pop();
  }

 private:
  /// An opening bracket, a quote or a `#;` whose form has not ended yet.
  struct Open {
    Token::Kind kind;
    std::uint8_t dots;
    std::uint32_t offset;
    std::uint32_t end;
    std::uint32_t first;      // The index in `terms_` of the first form inside.
    std::uint32_t dot = 0;    // The offset in the text of the last dot inside, as in (a . b).
    std::uint32_t after = 0;  // The index in `terms_` of the form after the first dot.
  };

  [[nodiscard]] Span span_of(const auto& part) const { return {source_, part.offset, part.end - part.offset}; }

  /// Gives the term on top of `terms_` the text from `offset` to `end` as its origin. Returns the origin's number, or 0
  /// if origins are not wanted.
  std::uint32_t set_origin(std::uint32_t offset, std::uint32_t end) {
    if (!with_origins_) return 0;
    const std::uint32_t origin = heap_.origins().add(source_, offset, end - offset);
    terms_.set_origin(origin);
    return origin;
  }

  /// Pushes a term such as `Sym("x")`. The string gets the origin too, because a user's rules usually keep the name and
  /// drop the `Sym`.
  void push_named(SymbolId constructor, const Token& token) {
    terms_.push_string(token.value);
    const std::uint32_t origin = set_origin(token.offset, token.end);
    terms_.apply(constructor, terms_.size() - 1);
    if (with_origins_) terms_.set_origin(origin);
  }

  void push_leaf(Word leaf, const Token& token) {
    terms_.push(leaf);
    set_origin(token.offset, token.end);
  }

  void take(const Token& token) {
    using enum Token::Kind;
    switch (token.kind) {
      case opener:
      case comment:
      case quote:
        open_.push_back({token.kind, 0, token.offset, token.end, terms_.size()});
        if (token.kind == quote) push_named(sym_, token);
        return;
      case dot: return take_dot(token);
      case end: return;
      case closer: close(token); break;
      case symbol: push_named(sym_, token); break;
      case keyword: push_named(symbols_.intern(keyword_name, 1), token); break;
      case character: push_named(symbols_.intern(character_name, 1), token); break;
      case string: push_leaf(make_string(heap_, token.value), token); break;
      case integer: push_leaf(make_integer(heap_, token.integer), token); break;
      case real: push_leaf(make_real(heap_, token.real), token); break;
      case true_value: push_leaf(symbols_.constant(symbols_.intern(true_name, 0)), token); break;
      case false_value: push_leaf(symbols_.constant(symbols_.intern(false_name, 0)), token); break;
    }
    // A form has ended, which completes any quotes in front of it.
    for (; !open_.empty() && open_.back().kind == quote; open_.pop_back()) {
      terms_.list(open_.back().first);
      set_origin(open_.back().offset, token.end);
    }
    if (!open_.empty() && open_.back().kind == comment) {
      static_cast<void>(terms_.pop());
      open_.pop_back();
    }
  }

  [[nodiscard]] bool is_vector(const Open& list) const { return source_->text[list.offset] == '#'; }

  void take_dot(const Token& dot) {
    refuse_if_waiting_for_form();
    if (open_.empty() || is_vector(open_.back())) refuse_dot(dot.offset);
    Open& list = open_.back();
    if (list.dots == 0) list.after = terms_.size();
    if (list.after == list.first || terms_.size() != list.after + list.dots || list.dots == 2) refuse_dot(dot.offset);
    ++list.dots;
    list.dot = dot.offset;
  }

  void close(const Token& closer) {
    refuse_if_waiting_for_form();
    const Span here = span_of(closer);
    if (open_.empty()) throw Error(error(Code::unbalanced_bracket, here, "this `{}` closes nothing", here.text()));
    const Open list = open_.back();
    const char wanted = ")]}"[std::string_view("([{").find(source_->text[list.end - 1])];
    if (here.text()[0] != wanted) refuse_mismatch(span_of(list), here, wanted);
    open_.pop_back();

    if (list.dots > 0 && (terms_.size() == list.after + 1) != (list.dots == 1)) refuse_dot(list.dot);
    if (list.dots == 1) {
      close_dotted(list, closer.end);
    } else {
      // Racket's infix: (a . < . b) is (< a b).
      if (list.dots == 2) terms_.move_down(list.after, list.first);
      terms_.list(list.first);
    }
    if (is_vector(list)) {
      set_origin(list.offset, closer.end);
      terms_.apply(symbols_.intern(vector_name, 1), list.first);
    }
    set_origin(list.offset, closer.end);
  }

  /// Ends a list with one dot. As with Racket's pairs, (a . (b)) is (a b), and (a . (b . c)) is (a b . c).
  void close_dotted(const Open& list, std::uint32_t end) {
    const Term tail = terms_.pop();
    if (is_list(tail.word())) return terms_.list(list.first, decorate(heap_, tail.word(), {}));
    const SymbolId dotted = symbols_.intern(dotted_name, 2);
    const bool is_dotted = detail::has_symbol(tail.word(), dotted);
    terms_.list(list.first, is_dotted ? decorate(heap_, detail::field(tail.word(), 0), {}) : empty_list);
    set_origin(list.offset, end);
    terms_.push(detail::retain(is_dotted ? detail::field(tail.word(), 1) : tail.word()));
    terms_.apply(dotted, list.first);
  }

  void refuse_if_waiting_for_form() const {
    if (open_.empty() || open_.back().kind == Token::Kind::opener) return;
    const Span prefix = span_of(open_.back());
    throw Error(error(Code::syntax, prefix, "expected a form after this `{}`", prefix.text()));
  }

  [[noreturn]] void refuse_dot(std::uint32_t offset) const {
    throw Error(error(Code::syntax, {source_, offset, 1}, "this `.` is out of place")
                    .note("a dot comes before the last form of a list, as in (a b . c)"));
  }

  [[noreturn]] void refuse_mismatch(const Span& opener, const Span& closer, char wanted) const {
    constexpr std::size_t shown = 40;
    std::string_view start = std::string_view(source_->text).substr(opener.offset, closer.offset - opener.offset);
    std::size_t size = std::min({start.find_first_of("\r\n"), start.size(), shown});
    while (size < start.size() && is_continuation_byte(start[size])) ++size;
    throw Error(error(Code::unbalanced_bracket, closer, "expected `{}` to close `{}`, not `{}`", wanted, opener.text(),
                      closer.text())
                    .note(formatted("the `{}` is at {}: {}{}", opener.text(), place_of(opener), start.substr(0, size),
                                    size < start.size() ? " ..." : "")));
  }

  const Source& source_;
  Heap& heap_;
  SymbolTable& symbols_;
  bool with_origins_;
  SymbolId sym_;
  Lexer lexer_;
  TermStack terms_;
  std::vector<Open> open_;
};

}  // namespace
}  // namespace sexpr

Term read_sexpr(const Source& source, Heap& heap, SymbolTable& symbols, bool with_origins) {
  return sexpr::FormReader(source, heap, symbols, with_origins).read();
}

}  // namespace pleach::internal

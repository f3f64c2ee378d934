#include "sdf/parse/syntax_error.hpp"

#include "sdf/grammar/normalise.hpp"
#include "sdf/parse/ambiguity_error.hpp"

namespace pleach::internal::sdf {
namespace {

constexpr bool is_word_byte(char c) {
  return is_letter(c) || is_digit(c) || c == '_' || static_cast<unsigned char>(c) >= 128;
}

Diagnostic violation_error(const Grammar& grammar, const Source& source, const Recognition::Violation& violation) {
  const Constraint* last = violation.constraint;
  while (!last->parts.empty()) last = &last->parts.back();
  const Extent culprit = last->kind == Constraint::Kind::child
                             ? violation.children[static_cast<std::size_t>(last->value)]
                         : violation.children.empty() ? Extent{}
                                                      : violation.children.back();
  const Span& written = violation.constraint->span;
  if (!written.file) {
    return error(Code::layout, culprit.in(source), "this does not start in the same column as the items before it")
        .note(formatted("`align-list` holds for `{}`", grammar.name_of(grammar[violation.production].result)));
  }
  return error(Code::layout, culprit.in(source), "this breaks the layout constraint `{}`", written.text())
      .note("the constraint is on " + placed_name(grammar, violation.production));
}

class SyntaxErrorWriter {
 public:
  SyntaxErrorWriter(Parser& parser, const Source& source, std::uint32_t offset)
      : parser_(parser), grammar_(parser.grammar()), source_(source), text_(source->text), last_token_end_(offset) {}

  Diagnostic write(std::vector<Expectation> expectations) {
    const std::optional<std::uint32_t> layout_end =
        parser_.scanner().longest_match(grammar_.layout, text_, last_token_end_);
    std::erase_if(expectations, [&](const Expectation& each) {
      const Item& item = item_of(each);
      return grammar_[item.production].is_reject ||
             (item.next == no_symbol ? grammar_[item.production].role != Production::Role::start
                                     : item.next == grammar_.layout);
    });
    at_ = expectations.empty() ? layout_end.value_or(last_token_end_)
                               : std::ranges::max(expectations, {}, &Expectation::offset).offset;
    std::erase_if(expectations, [&](const Expectation& each) { return each.offset != at_; });
    if (const std::optional<Diagnostic> unclosed = unclosed_comment()) return *unclosed;

    // What would continue the outermost phrase comes first, and the many operators that could extend an operand last.
    std::ranges::stable_sort(expectations, {}, [&](const Expectation& each) {
      return std::pair(extends_operand(item_of(each)), each.phrase_start);
    });
    for (const Expectation& each : expectations) add_expected(item_of(each).next);
    const std::string wanted = names_.empty() ? "" : formatted("expected {}, but ", alternatives());
    if (at_ == text_.size()) return error(Code::syntax, {source_, last_token_end_}, "{}the text ends", wanted);
    const Span found{source_, at_, found_size()};
    const std::string what = description_of(found.text());
    Diagnostic result = names_.empty() ? error(Code::syntax, found, "{} cannot stand here", what)
                                       : error(Code::syntax, found, "{}found {}", wanted, what);
    explain(result);
    return result;
  }

 private:
  [[nodiscard]] const Item& item_of(const Expectation& expectation) const {
    return parser_.table().items()[expectation.item];
  }

  [[nodiscard]] bool extends_operand(const Item& item) const {
    const Production& production = grammar_[item.production];
    return production.role == Production::Role::plain && production.left_recursive == 0 &&
           item.bars == &production.bars[0] + 1;
  }

  /// A sort that can start in only a few ways is described by those.
  void add_expected(SymbolId id) {
    constexpr std::size_t few = 3;
    if (id == no_symbol) return add_name(id);
    if (grammar_[id].is_list() || grammar_[id].form == Form::optional) return add_expected(grammar_[id].parts[0]);
    const std::vector<SymbolId> tokens = first_tokens(id);
    tokens_.insert(tokens_.end(), tokens.begin(), tokens.end());
    const auto is_literal = [&](SymbolId each) { return grammar_[each].is_literal(); };
    if (tokens.size() > few || !std::ranges::all_of(tokens, is_literal)) return add_name(id);
    for (const SymbolId token : tokens) add_name(token);
  }

  void add_name(SymbolId id) {
    std::string name = id == no_symbol             ? "the end of the text"
                       : grammar_[id].is_literal() ? description_of(grammar_[id].text)
                                                   : grammar_.name_of(id);
    const bool is_hole = id != no_symbol && (grammar_[id].text == single_hole || grammar_[id].text == sequence_hole);
    if (!is_hole && std::ranges::count(names_, name) == 0) names_.push_back(std::move(name));
  }

  [[nodiscard]] std::string alternatives() const {
    constexpr std::size_t max_listed = 6;
    if (names_.size() == 1) return names_[0];
    if (names_.size() <= max_listed + 1) return joined({names_.begin(), names_.end() - 1}) + " or " + names_.back();
    return formatted("{} or one of {} others", joined({names_.begin(), names_.begin() + max_listed}),
                     names_.size() - max_listed);
  }

  static std::string description_of(std::string_view text) {
    if (text == "\n" || text == "\r\n") return "a line break";
    if (text == "\r") return "a carriage return";
    if (text == "\t") return "a tab";
    if (text == " ") return "a space";
    if (!utf8::is_valid(text)) return "bytes that are not UTF-8";
    const char32_t code = text.empty() ? 'a' : character_at(text, 0).code;
    const bool is_invisible =
        code < ' ' || (code >= 0x7f && code <= 0xa0) || (code >= 0x2000 && code <= 0x200f) || code == 0xfeff;
    return is_invisible ? formatted("the character U+{:04X}", static_cast<std::uint32_t>(code))
                        : formatted("`{}`", text);
  }

  [[nodiscard]] std::uint32_t found_size() const {
    constexpr std::size_t max_word = 40;
    std::size_t end = at_ + character_at(text_, at_).size;
    if (is_word_byte(text_[at_])) {
      while (end < text_.size() && end - at_ < max_word && is_word_byte(text_[end]))
        end += character_at(text_, end).size;
    } else {
      for (const Symbol& symbol : grammar_.symbols) {
        if (symbol.is_literal() && text_.substr(at_).starts_with(symbol.text))
          end = std::max(end, at_ + symbol.text.size());
      }
    }
    return static_cast<std::uint32_t>(end - at_);
  }

  /// The error for a piece of layout that starts after the last token and does not end.
  std::optional<Diagnostic> unclosed_comment() {
    Scanner& scanner = parser_.scanner();
    std::uint32_t at = last_token_end_;
    for (std::optional<std::uint32_t> end; (end = scanner.longest_match(grammar_.layout_piece, text_, at)) > at;)
      at = *end;
    const std::uint32_t reach = scanner.reach(grammar_.layout_piece, text_, at);
    if (reach < at + 2) return std::nullopt;
    if (reach < text_.size()) {
      return error(Code::syntax, {source_, reach, static_cast<std::uint32_t>(character_at(text_, reach).size)},
                   "the comment that starts at {} cannot go on with {}", place_of({source_, at}),
                   description_of(text_.substr(reach, character_at(text_, reach).size)));
    }
    const bool lacks_line_break = end_of_line(text_, at) == text_.size() &&
                                  scanner.longest_match(grammar_.layout_piece, std::string(text_.substr(at)) + '\n', 0);
    return error(
        Code::syntax, {source_, at, 2}, "{}",
        lacks_line_break ? "by this grammar, a comment needs a line break after it" : "this comment is never closed");
  }

  /// Adds a note if the cause is likely to be other than the message suggests.
  void explain(Diagnostic& result) {
    Scanner& scanner = parser_.scanner();
    if (is_space(text_[at_])) {
      const bool is_layout = scanner.longest_match(grammar_.layout_piece, text_, at_) > at_;
      result.notes.emplace_back(is_layout ? "the grammar allows no layout here"
                                          : "the grammar's LAYOUT does not include that character");
      return;
    }
    for (const SymbolId id : tokens_) {
      if (!rejects(id, result.span.text())) continue;
      result.notes.push_back(
          formatted("`{}` is a keyword, which {} rejects", result.span.text(), grammar_.name_of(id)));
      return;
    }
    // A token that could come here may have gone wrong further on, as a string with no closing quote does.
    std::pair<std::uint32_t, SymbolId> furthest{at_ + result.span.length, no_symbol};
    for (const SymbolId id : tokens_) {
      if (!grammar_[id].is_literal() && scanner.longest_match(id, text_, at_) <= at_)
        furthest = std::max(furthest, {scanner.reach(id, text_, at_), id});
    }
    const auto [reach, symbol] = furthest;
    if (symbol == no_symbol) return;
    result.notes.push_back(formatted(
        "this starts like {}, but {}", grammar_.name_of(symbol),
        reach == text_.size() ? "the text ends within it"
                              : formatted("that cannot go on with {} at {}",
                                          description_of(text_.substr(reach, character_at(text_, reach).size)),
                                          place_of({source_, reach}))));
  }

  /// Whether the token `id`, or the lexical sort that it injects, has a reject for just this word.
  [[nodiscard]] bool rejects(SymbolId id, std::string_view word) const {
    const std::string text(word);
    return std::ranges::any_of(grammar_[id].productions, [&](ProductionId each) {
      const Production& production = grammar_[each];
      if (production.symbols.size() != 1) return false;
      if (production.is_reject) return parser_.scanner().longest_match(production.symbols[0], text, 0) == text.size();
      return grammar_[id].yield == Yield::tree && rejects(production.symbols[0], word);
    });
  }

  /// The tokens that `start` can start with, in the order of the grammar.
  [[nodiscard]] std::vector<SymbolId> first_tokens(SymbolId start) const {
    std::vector<SymbolId> tokens;
    std::vector<bool> is_seen(grammar_.symbols.size());
    for (std::vector<SymbolId> waiting{start}; !waiting.empty();) {
      const SymbolId id = waiting.back();
      waiting.pop_back();
      if (is_seen[index_of(id)] || grammar_[id].yield == Yield::layout) continue;
      is_seen[index_of(id)] = true;
      if (parser_.tokens().of_symbol[id] != no_token) {
        tokens.push_back(id);
        continue;
      }
      for (const ProductionId production : grammar_[id].productions) {
        if (grammar_[production].is_reject) continue;
        for (const SymbolId symbol : grammar_[production].symbols) {
          waiting.push_back(symbol);
          if (!grammar_[symbol].is_nullable) break;
        }
      }
    }
    std::ranges::sort(tokens);
    return tokens;
  }

  Parser& parser_;
  const Grammar& grammar_;
  const Source& source_;
  std::string_view text_;
  std::uint32_t last_token_end_;
  std::uint32_t at_ = 0;
  std::vector<std::string> names_;
  std::vector<SymbolId> tokens_;  // Those that could come here.
};

}  // namespace

Diagnostic syntax_error(Parser& parser, const Recognition& failure, const std::vector<ProductionId>& starts,
                        const Limits& limits) {
  const Source& source = failure.tree.source;
  if (failure.violation) return violation_error(parser.grammar(), source, *failure.violation);
  return SyntaxErrorWriter(parser, source, failure.last_offset)
      .write(expectations_at(failure.last_offset, parser, source, starts, limits));
}

}  // namespace pleach::internal::sdf

#include "sdf/print/token_writer.hpp"

namespace pleach::internal::sdf {
namespace {

/// Restrictions and comment openers look at a few characters only, so a long token need not be copied whole.
constexpr std::size_t max_lookahead = 32;

/// Whether the white space `blanks` is layout in the parser's grammar.
bool is_layout(Parser& parser, const std::string& blanks) {
  const Grammar& grammar = parser.grammar();
  const auto is_regular = [&](SymbolId id) { return parser.tokens().is_regular[index_of(id)]; };
  if (is_regular(grammar.layout)) return parser.scanner().longest_match(grammar.layout, blanks, 0) == blanks.size();
  // White space is among the regular parts of the layout, whatever the comments are like.
  std::vector<SymbolId> parts{grammar.layout_piece};
  for (std::size_t next = 0; next < parts.size(); ++next) {
    for (const ProductionId id : grammar[parts[next]].productions) {
      const std::vector<SymbolId>& symbols = grammar[id].symbols;
      if (symbols.size() == 1 && std::ranges::count(parts, symbols[0]) == 0) parts.push_back(symbols[0]);
    }
  }
  return std::ranges::all_of(blanks, [&](char blank) {
    return std::ranges::any_of(
        parts, [&](SymbolId part) { return parser.scanner().longest_match(part, std::string{blank}, 0) == 1U; });
  });
}

/// Whether each later line of a comment starts with `*`, so that those lines can be aligned under its first.
bool has_star_border(std::string_view comment) {
  for (std::size_t at = comment.find('\n'); at != std::string_view::npos; at = comment.find('\n', at + 1)) {
    if (!trimmed(comment.substr(at)).starts_with('*')) return false;
  }
  return true;
}

}  // namespace

bool would_fuse(const Grammar& grammar, std::string_view left, std::string_view right) {
  const auto is_word = [](char c) {
    return is_letter(c) || is_digit(c) || c == '_' || static_cast<unsigned char>(c) >= 128;
  };
  if (left.empty() || right.empty()) return false;
  if (is_word(left.back()) || is_word(right[0])) return is_word(left.back()) && is_word(right[0]);
  const std::string pair{left.back(), right[0]};
  return std::ranges::any_of(grammar.symbols, [&](const Symbol& each) {
    return each.is_literal() && each.text.find(pair) != std::string::npos;
  });
}

TokenWriter::TokenWriter(Parser& parser, std::string_view source, const WriteOptions& options, const Limits& limits)
    : parser_(parser),
      source_(source),
      options_(options),
      limits_(limits),
      memory_(limits.budget),
      has_spaces_(is_layout(parser, " ")),
      has_breaks_(is_layout(parser, std::string(options.line_break))),
      has_constraints_(!options.comments.empty() &&
                       std::ranges::any_of(parser.grammar().productions,
                                           [](const Production& each) { return !each.constraints.empty(); })),
      comments_(options.comments) {}

void TokenWriter::end(const Symbol& symbol) {
  if (symbol.is_restricted() && (ended_.empty() || ended_.back() != &symbol)) ended_.push_back(&symbol);
}

std::uint32_t TokenWriter::write(std::string_view text, SymbolId symbol, Extent old) {
  const std::size_t size_before = text_.size();
  if (!old.is_empty()) write_comments(old.begin, text);
  const bool follows_comment = text_.size() > size_before;
  if (!follows_comment && (!allows_layout_ || tokens_ == 0)) gap = {};
  if (gap.breaks == 0 && !text_.empty()) {
    // A token of white space, such as a line break that ends a statement, needs no more around it.
    if (is_space(text[0]) || is_space(text_.back())) {
      gap = {};
    } else if (gap.columns == 0 && allows_layout_ && !follows_comment && would_run_into(text)) {
      gap.columns = 1;
    }
    // A token such as a heading, which would take in a blank, can be ended only by a line break.
    if (allows_layout_ && !follows_comment && last_token_takes(" "))
      gap = would_run_into(text) && !last_token_takes("\n") ? Gap{1, indentation_} : Gap{};
  }
  write_gap(std::exchange(gap, {}));
  const std::uint32_t column = column_;
  last_begin_ = text_.size();
  last_symbol_ = symbol;
  append(text);
  ended_.clear();
  allows_layout_ = false;
  comment_indentation_ = 0;
  if (++tokens_ % 1024 == 0) {
    memory_.set(text_.capacity());
    limits_.budget.require(0);
    limits_.poll();
  }
  return column;
}

bool TokenWriter::last_token_takes(std::string_view blank) {
  if (last_symbol_ == no_symbol || parser_.grammar()[last_symbol_].is_literal()) return false;
  const std::string longer = text_.substr(last_begin_).append(blank);
  return parser_.scanner().longest_match(last_symbol_, longer, 0) == longer.size();
}

bool TokenWriter::would_run_into(std::string_view next) {
  const std::string_view last = std::string_view(text_).substr(last_begin_);
  if (options_.spacing == Spacing::all) return true;
  if ((options_.spacing == Spacing::fused || last_symbol_ == no_symbol) && would_fuse(parser_.grammar(), last, next))
    return true;
  if (last_symbol_ == no_symbol) return false;
  const auto size = static_cast<std::uint32_t>(last.size());
  const std::string both = std::string(last).append(next.substr(0, max_lookahead));
  Scanner& scanner = parser_.scanner();
  const bool is_regular = parser_.tokens().is_regular[index_of(last_symbol_)];
  return (is_regular && scanner.longest_match(last_symbol_, both, 0) != size) ||
         scanner.reach(parser_.grammar().layout_piece, both, 0) > size ||
         std::ranges::any_of(ended_, [&](const Symbol* symbol) { return !symbol->may_end_at(both, size); });
}

void TokenWriter::write_gap(Gap wanted) {
  if (wanted.breaks > 0 && has_breaks_) {
    // A token that runs to the end of its line may hold the first half of a CRLF.
    for (std::uint32_t i = 0; i < wanted.breaks; ++i) text_ += text_.ends_with('\r') ? "\n" : options_.line_break;
    text_ += options_.margin;
    column_ = 0;
    indentation_ = has_spaces_ ? wanted.columns : 0;
  } else if (wanted.breaks > 0) {
    wanted.columns = 1;
  }
  if (!has_spaces_) return;
  text_.append(wanted.columns, ' ');
  column_ += wanted.columns;
}

void TokenWriter::append(std::string_view text) {
  text_ += text;
  const std::size_t last_break = text.find_last_of("\r\n");
  if (last_break != std::string_view::npos) column_ = 0;
  column_ += static_cast<std::uint32_t>(width_of(text.substr(last_break + 1)));
  if (last_break != std::string_view::npos)
    column_ -= std::min(column_, static_cast<std::uint32_t>(options_.margin.size()));
}

/// A comment stays on the line of the token before it, or on a line of its own, as it was.
void TokenWriter::write_comments(std::uint32_t end, std::string_view next) {
  constexpr std::uint32_t continuation = 4;
  constexpr std::uint32_t most_breaks = 2;
  const Gap wanted = tokens_ == 0 ? Gap{} : gap;
  const std::uint32_t next_line = tokens_ == 0                        ? 0
                                  : wanted.breaks > 0 || next.empty() ? wanted.columns
                                  : has_constraints_                  ? next_column()
                                                                      : indentation_ + continuation;
  // A token that starts a line stays first on it, since the lines after it are aligned with it.
  const bool starts_line = (wanted.breaks > 0 || tokens_ == 0) && !next.empty();
  std::uint32_t breaks_owed = wanted.breaks;
  for (; !comments_.empty() && comments_[0].extent.begin < end; comments_ = comments_.subspan(1)) {
    const Comment& comment = comments_[0];
    const bool precedes_token = comment.breaks_after == 0 && !starts_line && !next.empty();
    if (comment.breaks_before > 0 && !text_.empty()) {
      write_gap({std::max(std::min(comment.breaks_before, most_breaks), std::exchange(breaks_owed, 0)),
                 precedes_token ? next_line : std::max(next_line, comment_indentation_)});
    } else if (!text_.empty() && !is_space(text_.back())) {
      write_gap({0, precedes_token && (text_.back() == '(' || text_.back() == '[') ? 0U : 1U});
    }
    write_comment(comment);
    const bool is_trailing = comment.breaks_before == 0 && tokens_ > 0;
    const std::uint32_t breaks =
        std::max({breaks_owed, starts_line ? 1U : 0U, std::min(comment.breaks_after, is_trailing ? 1 : most_breaks)});
    const bool is_before_punctuation =
        !next.empty() && std::string_view(")],;").find(next[0]) != std::string_view::npos;
    gap = breaks > 0 ? Gap{breaks, next_line} : Gap{0, is_before_punctuation ? 0U : 1U};
  }
}

void TokenWriter::write_comment(const Comment& comment) {
  std::string_view text = source_.substr(comment.extent.begin, comment.extent.end - comment.extent.begin);
  if (!has_star_border(text)) return append(text);
  const std::string border = options_.margin + std::string(column_ + 1, ' ');
  for (std::size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
    append(std::string(text.substr(0, end + 1)) + border);
    text.remove_prefix(text.find('*', end));
  }
  append(text);
}

std::string TokenWriter::finish(bool ends_line) && {
  gap = {};
  comment_indentation_ = 0;
  write_comments(~std::uint32_t{0}, {});
  const bool needs_break = gap.breaks > 0 || (ends_line && allows_layout_ && has_breaks_);
  if (needs_break && text_.ends_with('\r') && options_.line_break.size() == 2) {
    text_ += '\n';
  } else if (needs_break && !text_.empty() && !is_line_break(text_.back()) &&
             !last_token_takes(options_.line_break.substr(0, 1))) {
    text_ += options_.line_break;
  }
  return std::move(text_);
}

}  // namespace pleach::internal::sdf

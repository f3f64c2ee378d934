#include "stratego/syntax/quotation.hpp"

#include <algorithm>
#include <optional>

#include "support/diagnostic.hpp"

namespace pleach::internal::stratego::syntax {
namespace {

/// Limits the column of a `[term]` within a `$[..]`. Each stores its indentation as a string, so a line full of them
/// would otherwise take quadratic space.
constexpr std::size_t max_splice_column = 10'000;

constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }

constexpr std::size_t column_after(std::size_t column, char c) {
  constexpr std::size_t tab = 4;
  if (c == '\t') return column + tab - column % tab;
  return is_continuation_byte(c) ? column : column + 1;
}

class Layout {
 public:
  explicit Layout(const Span& whole)
      : whole_(whole), text_(whole.file->text), begin_(whole.offset + 2), end_(whole.offset + whole.length - 1) {
    while (is_blank(text_[begin_])) ++begin_;
    while (end_ > begin_ && is_blank(text_[end_ - 1])) --end_;
  }

  Node run(std::vector<Node> splices) {
    std::size_t at = begin_;
    for (const Node& splice : splices) {
      narrow_margin(at, splice.span.offset);
      at = splice.span.offset + splice.span.length;
    }
    narrow_margin(at, end_);

    Node quotation{Kind::quotation, whole_};
    at = begin_;
    for (Node& splice : splices) {
      add_text(quotation, at, splice.span.offset);
      at = splice.span.offset + splice.span.length;
      splice.text = indentation_of(splice.span);
      quotation.children.push_back(std::move(splice));
    }
    add_text(quotation, at, end_);
    return quotation;
  }

 private:
  /// Reduces `margin_`, the indentation to strip, to the least indentation of the lines that start in this range. Blank
  /// lines, and a line with only the closing delimiter, are ignored.
  void narrow_margin(std::size_t from, std::size_t to) {
    for (std::size_t at = from; at < to; ++at) {
      if (!is_line_break(text_[at])) continue;
      std::size_t column = 0;
      while (is_blank(text_[at + 1])) column = column_after(column, text_[++at]);
      if (!margin_) margin_ = column_at(text_, begin_);
      if (at + 1 < end_ && !is_line_break(text_[at + 1])) margin_ = std::min(*margin_, column);
    }
  }

  [[nodiscard]] std::size_t after_margin(std::size_t at) const {
    for (std::size_t column = 0; is_blank(text_[at]); ++at) {
      column = column_after(column, text_[at]);
      if (column > margin_) break;
    }
    return at;
  }

  void add_text(Node& quotation, std::size_t from, std::size_t to) const {
    std::string value;
    for (std::size_t at = from; at < to;) {
      if (is_line_break(text_[at])) {
        value += '\n';
        at = after_margin(at + (text_.substr(at, 2) == "\r\n" ? 2 : 1));
      } else if (starts_with_escaped_delimiter(text_.substr(at, to - at), text_[whole_.offset + 1])) {
        value += text_[at + 1];
        at += 3;
      } else {
        value += text_[at++];
      }
    }
    if (value.empty()) return;
    const Span span{whole_.file, static_cast<std::uint32_t>(from), static_cast<std::uint32_t>(to - from)};
    quotation.children.push_back({Kind::string, span, std::move(value)});
  }

  /// Returns the indentation for later lines of a splice's value: the text before the splice on its line, without the
  /// stripped margin, and with every character but a tab replaced by a space.
  [[nodiscard]] std::string indentation_of(const Span& splice) const {
    std::size_t at = splice.offset;
    while (at > begin_ && !is_line_break(text_[at - 1])) --at;
    if (at > begin_) at = after_margin(at);
    std::string indentation;
    for (; at < splice.offset; ++at) {
      if (!is_continuation_byte(text_[at])) indentation += text_[at] == '\t' ? '\t' : ' ';
    }
    if (indentation.size() > max_splice_column) {
      throw Error(
          error(Code::too_large, splice, "this splice is more than {} columns into its quotation", max_splice_column));
    }
    return indentation;
  }

  const Span& whole_;
  std::string_view text_;
  std::size_t begin_;
  std::size_t end_;
  std::optional<std::size_t> margin_;  // The columns of indentation to strip. Empty until a line break is seen.
};

}  // namespace

std::size_t column_at(std::string_view text, std::size_t offset) {
  std::size_t at = offset;
  while (at > 0 && !is_line_break(text[at - 1])) --at;
  std::size_t column = 0;
  for (; at < offset; ++at) column = column_after(column, text[at]);
  return column;
}

Node lay_out_quotation(const Span& whole, std::vector<Node> splices) { return Layout(whole).run(std::move(splices)); }

}  // namespace pleach::internal::stratego::syntax

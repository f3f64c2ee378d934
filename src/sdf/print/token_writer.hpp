// Writes tokens and comments, and the white space between them.
//
// White space is only asked for, and is written when the next token comes. By then it is known whether the grammar
// allows layout there, whether the two tokens would run together, and which comments go between them.
#pragma once

#include "sdf/print/comments.hpp"

namespace pleach::internal::sdf {

/// Where tokens get a space that no template asks for. Each level includes those before it.
enum class Spacing : std::uint8_t {
  needed,  // Where the first would not match, or would match more, or a comment would start.
  fused,   // Where they would form one word, or a longer literal.
  all,
};

struct WriteOptions {
  Spacing spacing = Spacing::needed;
  std::span<const Comment> comments = {};  // Each is written before the first token that follows it in the tree's text.
  std::string_view line_break = "\n";
  std::string margin = {};  // What each line after the first starts with.
};

class TokenWriter {
 public:
  TokenWriter(Parser& parser, std::string_view source, const WriteOptions& options, const Limits& limits);

  /// The white space before the next token.
  struct Gap {
    std::uint32_t breaks = 0;
    std::uint32_t columns = 0;  // The indentation if there are breaks, and otherwise the number of spaces.
  };
  Gap gap;

  /// Notes that the grammar allows layout before the next token.
  void allow_layout() { allows_layout_ = true; }
  /// Notes that `symbol` ends here, so that its restrictions apply to the next token.
  void end(const Symbol& symbol);
  /// Comments before the next token belong to what is indented by `columns`, as those before a closing brace do.
  void indent_comments(std::uint32_t columns) { comment_indentation_ = std::max(comment_indentation_, columns); }

  /// Writes a token of `symbol`, or, for `no_symbol`, a whole phrase. `old` is where it stands in the source, or is
  /// empty. Returns the column, from 0, in which it starts.
  std::uint32_t write(std::string_view text, SymbolId symbol, Extent old);

  [[nodiscard]] std::uint64_t tokens() const { return tokens_; }
  /// Whether the text so far ends in a dot or an opening bracket, with no gap asked for.
  [[nodiscard]] bool clings_to_next() const {
    return gap.columns == 0 && (text_.ends_with('.') || text_.ends_with('(') || text_.ends_with('['));
  }
  /// Where the next token will start, if nothing else intervenes.
  [[nodiscard]] std::uint32_t next_column() const { return gap.breaks > 0 ? gap.columns : column_ + gap.columns; }
  /// The indentation of the line that the next token will be on.
  [[nodiscard]] std::uint32_t next_indentation() const { return gap.breaks > 0 ? gap.columns : indentation_; }
  [[nodiscard]] std::uint32_t indentation() const { return indentation_; }

  /// Writes the remaining comments and, with `ends_line`, a line break if the grammar allows one. Returns all the text.
  [[nodiscard]] std::string finish(bool ends_line) &&;

 private:
  void write_comments(std::uint32_t end, std::string_view next);
  void write_comment(const Comment& comment);
  void write_gap(Gap wanted);
  void append(std::string_view text);
  [[nodiscard]] bool last_token_takes(std::string_view blank);
  [[nodiscard]] bool would_run_into(std::string_view next);

  Parser& parser_;
  std::string_view source_;
  const WriteOptions& options_;
  const Limits& limits_;
  Charge memory_;
  bool has_spaces_;  // Whether a space is layout in this grammar, and the same for a line break.
  bool has_breaks_;
  bool has_constraints_;  // Columns matter, so a token after a comment keeps the one that it would have had.

  std::span<const Comment> comments_;  // Those that are still to be written.
  std::string text_;
  std::uint64_t tokens_ = 0;
  std::uint32_t column_ = 0;
  std::uint32_t indentation_ = 0;
  std::uint32_t comment_indentation_ = 0;
  bool allows_layout_ = false;
  std::size_t last_begin_ = 0;  // Where the last token starts in `text_`.
  SymbolId last_symbol_ = no_symbol;
  std::vector<const Symbol*> ended_;  // The restricted symbols that have ended since that token.
};

/// Whether two texts would form one word, or a literal across their boundary, if nothing stood between them.
[[nodiscard]] bool would_fuse(const Grammar& grammar, std::string_view left, std::string_view right);

}  // namespace pleach::internal::sdf

// The printer's output buffer. It receives text from the file and from quotations, and shifts it to its new
// indentation.
//
// It keeps pieces that were not adjacent from running together: two words get a space between them, and no code follows
// a line comment or a preprocessor line. It also records the edits that turn the file into the output.
#pragma once

#include "codemod/print/comments.hpp"
#include "codemod/syntax/parser.hpp"

namespace pleach::internal::codemod {

/// A change of indentation: lines that were indented by `from` are now indented by `to`.
struct Shift {
  std::string_view from = {};
  std::string to = {};
  // Each `from_unit` of indentation beyond `from` becomes a `to_unit`. Both are empty if there is nothing to convert.
  std::string_view from_unit = {};
  std::string_view to_unit = {};

  [[nodiscard]] std::string applied_to(std::string_view indentation) const;
};

class Writer {
 public:
  Writer(const Tree& file, std::string_view line_end) : file_(file), line_end_(line_end) {}

  void put(std::string_view text);
  void new_line(std::string_view indentation);
  /// Like new_line, but first removes the blanks at the end of the current line.
  void break_line(std::string_view indentation);
  /// Makes any further code start a new line.
  void close_line() { line_state_ = LineState::closed; }
  /// Writes a semicolon or a comma, unless the line already ends in one or is blank.
  void terminate(std::string_view terminator);
  /// Records a comment to be inserted later, above the current line.
  void displace(const Tree& tree, Range comment);
  /// Replaces the indentation of the current line, which must still be blank.
  void indent(std::string_view indentation);
  /// Removes trailing white space, so that writing continues on the last line that is not blank.
  void join_line();
  void copy(const Tree& tree, Range range, const Shift& shift, bool is_in_place);

  /// Sets whether adjacent words get a space between them, which is wrong inside a string. Returns the old setting.
  bool separate_words(bool parts) { return std::exchange(separates_words_, parts); }
  /// Lets the next text touch the word before it, since in JSX a space would be visible.
  void join_next() { joins_next_ = true; }

  [[nodiscard]] Offset here() const { return static_cast<Offset>(text_.size()); }
  [[nodiscard]] std::size_t line_start() const { return line_start_; }
  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] std::string indentation() const;
  [[nodiscard]] bool is_line_empty() const { return line_start_ == text_.size(); }
  [[nodiscard]] bool is_line_blank() const { return line_start_ + indentation().size() == text_.size(); }
  [[nodiscard]] bool is_line_closed() const { return line_state_ != LineState::open; }
  /// Whether the line above ends in a backslash.
  [[nodiscard]] bool is_line_continued() const;
  [[nodiscard]] bool ends_in_word() const;
  /// Whether a line break is allowed here in the middle of an expression. In Python it is allowed only inside brackets.
  [[nodiscard]] bool can_break_line();

  [[nodiscard]] const std::vector<DisplacedComment>& displaced() const { return displaced_; }
  [[nodiscard]] std::string take_text() { return std::move(text_); }
  /// Returns the edits that turn the file into the text.
  [[nodiscard]] std::vector<Edit> take_edits();

 private:
  enum class LineState : std::uint8_t {
    open,
    ends_in_comment,  // If more code comes, the comment is taken out, to be inserted again after printing.
    closed,           // If more code comes, it starts a new line.
  };

  /// The state of can_break_line's incremental scan for Python's brackets and strings.
  struct Scan {
    std::size_t at = 0;
    int depth = 0;
    std::string_view quote = {};  // The quote of the open string, if any.
  };

  [[nodiscard]] std::size_t without_final_blanks(std::size_t size) const;
  void take_back_comment();
  /// Prepares to append `next`, by adding a space, breaking the line, or taking out a comment that ends the line.
  /// Returns the number of leading blanks of `next` to skip. `continues` says that `next` directly follows the last
  /// copied text in the file or quotation too.
  Offset make_room_for(std::string_view next, bool continues);
  void cut_to(std::size_t size);
  void append(std::string_view text);
  void append_shifted(const Tree& tree, Range range, const Shift& shift);
  void note_kept(Range range);

  const Tree& file_;
  std::string_view line_end_;
  std::string text_;
  std::size_t line_start_ = 0;
  const char* copied_up_to_ = nullptr;
  LineState line_state_ = LineState::open;
  DisplacedComment last_comment_ = {};  // The comment that ends the current line. `at` is its offset in text_.
  std::vector<DisplacedComment> displaced_;
  Scan scan_;
  bool separates_words_ = true;
  bool joins_next_ = false;
  std::vector<Edit> edits_;
  /// The end of the last text that was copied unmoved from the file, as an offset in the file and in the output.
  Offset kept_in_file_ = 0;
  Offset kept_in_text_ = 0;
};

}  // namespace pleach::internal::codemod

// The text that is being printed: copies from the file and from quotations, moved to their new indentation.
//
// It keeps pieces that were never neighbours from running into each other: two words get a space between them, and no
// code follows a line comment or a preprocessor line. It also records the edits that lead from the file to the text.
#pragma once

#include "codemod/print/comments.hpp"
#include "codemod/syntax/parser.hpp"

namespace pleach::internal::codemod {

/// Lines that were indented by `from` are now indented by `to`.
struct Shift {
  std::string_view from = {};
  std::string to = {};
  // One level of any further indentation, before and after. Empty if it stays as it is.
  std::string_view from_unit = {};
  std::string_view to_unit = {};

  [[nodiscard]] std::string applied_to(std::string_view indentation) const;
};

class Writer {
 public:
  Writer(const Tree& file, std::string_view line_end) : file_(file), line_end_(line_end) {}

  void put(std::string_view text);
  void new_line(std::string_view indentation);
  /// Likewise, but it drops the blanks that end this line.
  void break_line(std::string_view indentation);
  /// No more code may follow on this line.
  void close_line() { line_state_ = LineState::closed; }
  /// Puts a semicolon or a comma, unless the code ends in one.
  void terminate(std::string_view terminator);
  /// Leaves a comment to be put in later, above this line.
  void displace(const Tree& tree, Range comment);
  /// For a line that is still blank.
  void indent(std::string_view indentation);
  /// Goes back to the end of the latest line that is not blank.
  void join_line();
  void copy(const Tree& tree, Range range, const Shift& shift, bool is_in_place);

  /// Within a string, words may touch.
  bool part_words(bool parts) { return std::exchange(parts_words_, parts); }
  /// Lets the next text touch the word before it, since in markup a space would be shown.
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
  /// Whether a line may end here in the middle of an expression. In Python, it may only within brackets.
  [[nodiscard]] bool can_break_line();

  [[nodiscard]] const std::vector<DisplacedComment>& displaced() const { return displaced_; }
  [[nodiscard]] std::string take_text() { return std::move(text_); }
  /// What leads from the file to the text.
  [[nodiscard]] std::vector<Edit> take_edits();

 private:
  enum class LineState : std::uint8_t {
    open,
    ends_in_comment,  // If more code comes, the comment is taken back and displaced.
    closed,           // If more code comes, it starts a new line.
  };

  /// How far the text has been scanned for Python's brackets and strings.
  struct Scan {
    std::size_t at = 0;
    int depth = 0;
    std::string_view quote = {};  // That of the string that is open.
  };

  [[nodiscard]] std::size_t without_final_blanks(std::size_t size) const;
  void take_back_comment();
  /// Gives the number of blanks to leave out at the start of `next`.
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
  DisplacedComment last_comment_ = {};  // The one that ends the line, with the place where it starts.
  std::vector<DisplacedComment> displaced_;
  Scan scan_;
  bool parts_words_ = true;
  bool joins_next_ = false;
  std::vector<Edit> edits_;
  Offset kept_in_file_ = 0;  // Where the latest text that stayed in place ends.
  Offset kept_in_text_ = 0;
};

}  // namespace pleach::internal::codemod

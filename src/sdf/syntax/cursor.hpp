// A position in the text of an SDF3 module. There is no lexer, since what a `[` or a `<` starts depends on its place.
#pragma once

#include "support/diagnostic.hpp"

namespace pleach::internal::sdf::syntax {

/// Functions that say they are *raw* look at the very next character. All others first skip layout.
class Cursor {
 public:
  explicit Cursor(Source source) : source_(std::move(source)), text_(source_->text) {}

  struct Mark {
    std::size_t at;
    std::size_t end_of_last;
  };
  [[nodiscard]] Mark mark() const { return {at_, end_of_last_}; }
  void rewind(Mark mark) {
    at_ = mark.at;
    end_of_last_ = mark.end_of_last;
  }

  /// Makes the text end at `offset`, so that a broken item can be read without what follows it.
  void end_at(std::size_t offset) { text_ = std::string_view(source_->text).substr(0, offset); }

  /// The unread text. Raw.
  [[nodiscard]] std::string_view rest() const { return text_.substr(at_); }
  /// Consumes `size` bytes and returns them. Raw.
  std::string_view advance(std::size_t size);

  /// The offset of the next token.
  std::size_t start();
  /// The next character, or NUL at the end.
  char peek() { return at_end() ? '\0' : text_[at_]; }
  bool at_end() { return start() == text_.size(); }
  bool sees(std::string_view token) { return text_.substr(start()).starts_with(token); }
  bool take(std::string_view token);
  void expect(std::string_view token);

  /// The word that comes next, such as `Exp`, `non-assoc` or `A-CF`, which is not consumed. Empty if there is none.
  std::string_view word();
  bool take_word(std::string_view wanted);
  std::string_view expect_word(std::string_view what);
  std::size_t number();

  /// Reads a literal in double or single quotes, and returns it with its escapes decoded.
  std::string quoted();

  /// From `begin` to the end of what was last consumed.
  [[nodiscard]] Span span_from(std::size_t begin) const;

  /// Throws the Error "expected `what`, but found ...".
  [[noreturn]] void fail(std::string_view what);

  /// Counts one level of nesting for as long as it lives. Throws Error past `max_nesting`.
  class Nesting {
   public:
    explicit Nesting(Cursor& cursor) : cursor_(cursor), outer_(cursor.depth_) { deepen(); }
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { cursor_.depth_ = outer_; }

    /// Counts a further level, for an operator that wraps what was read before it.
    void deepen();

   private:
    Cursor& cursor_;
    std::size_t outer_;
  };

 private:
  [[nodiscard]] std::size_t comment_size() const;

  Source source_;
  std::string_view text_;
  std::size_t at_ = 0;
  std::size_t end_of_last_ = 0;
  std::size_t depth_ = 0;
};

}  // namespace pleach::internal::sdf::syntax

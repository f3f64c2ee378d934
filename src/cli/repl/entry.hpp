// Collects the lines typed at the prompt until they make a complete command, definition, term or strategy. A blank line
// ends the input even if it is incomplete.
#pragma once

#include "cli/repl/dialect.hpp"

namespace pleach::internal::repl {

class Entry {
 public:
  /// Adds a line, and returns whether the input is now complete.
  bool add(std::string_view line, const Dialect& dialect) {
    text_.append(line.substr(0, line.size() - (line.ends_with('\n') ? 1 : 0))) += '\n';
    open_brackets_ += bracket_balance(line, dialect.comment_mark());
    const std::string_view all = trimmed(text_);
    const bool takes_one_line =
        all.starts_with(dialect.comment_mark()) || (all.starts_with(':') && !all.starts_with(":term "));
    return takes_one_line || trimmed(line).empty() || (open_brackets_ <= 0 && !dialect.is_unfinished(all));
  }

  [[nodiscard]] bool is_empty() const { return text_.empty(); }
  [[nodiscard]] std::string take() { return std::exchange(*this, {}).text_; }

 private:
  std::string text_;
  std::ptrdiff_t open_brackets_ = 0;
};

}  // namespace pleach::internal::repl

// Indented ATerm text. A term that fits on the rest of its line stays there, and any other gets a line for each child.
//
// Indentation stops growing after `max_levels` levels, and deeper terms are just wrapped at the margin. So time and
// output are linear in the size of the term, however deep it is. A line is too long only if a single token is.
#include <algorithm>

#include "formats/aterm_notation.hpp"

namespace pleach::internal {
namespace aterm {
namespace {

constexpr std::size_t indent_step = 2;
constexpr std::size_t max_levels = 30;
constexpr std::size_t longest_character = 4;  // In bytes of UTF-8.

/// Tries to write a term on one line. Stops once the text is wider than `room`, so a trial takes bounded time.
struct OneLine : Printer<Text> {
  std::size_t room = 0;
  std::size_t measured = 0;
  std::size_t width = 0;

  void restart(std::size_t new_room) {
    out.text.clear();
    room = new_room;
    measured = width = 0;
  }

  [[nodiscard]] bool fits() {
    width += width_of(std::string_view(out.text).substr(measured));
    measured = out.text.size();
    return width <= room;
  }

  void leaf(Word term) {
    if (as_string(term).value_or("").size() <= longest_character * room) return Printer::leaf(term);
    width += room + 1;
  }
  [[nodiscard]] Step child(Word term, std::size_t index) {
    Printer::child(term, index);
    if (index > 0) out.put(' ');
    return fits() ? Step::enter : Step::leave_group;
  }
};

bool are_all_leaves(Children children) {
  while (!children.empty()) {
    const Word child = children.take();
    if (is_list(child) || as_application(child) || is_annotated(child)) return false;
  }
  return true;
}

class Layout {
 public:
  Layout(const SymbolTable& symbols, Output& output) : output_(output), trial_(symbols) {}

  /// Writes the term and returns true if it fits on the current line with room for a comma after it.
  bool put_on_this_line(Word term) {
    line_.restart(pretty_width - std::min(pretty_width, column_ + 1));
    trial_.run(term, line_);
    if (!line_.fits()) return false;
    put(line_.out.text);
    return true;
  }

  void leaf(Word term) {
    token_.leaf(term);
    put_token();
  }

  void open(const Group& group) {
    token_.open(group);
    put_token();
    if (depth_++ < max_levels) {
      is_empty_ = group.children.empty();
      is_filled_ =
          depth_ == max_levels || (group.brackets.opener == list_brackets.opener && are_all_leaves(group.children));
    }
  }

  [[nodiscard]] Step child(Word term, std::size_t index) {
    if (index > 0) put({&comma, 1});
    if (is_filled_ && (index > 0 || depth_ > max_levels)) {
      needs_space_ = index > 0;
      return Step::enter;
    }
    break_line();
    return put_on_this_line(term) ? Step::skip : Step::enter;
  }

  void close(char closer) {
    if (--depth_ < max_levels) {
      is_filled_ = false;
      if (!std::exchange(is_empty_, false)) break_line();
    }
    token_.close(closer);
    put_token();
  }

 private:
  [[nodiscard]] std::size_t indentation() const { return indent_step * std::min(depth_, max_levels); }

  void put(std::string_view text) {
    output_.put(text);
    column_ += width_of(text);
  }

  /// Writes the text in `token_`, on a new line if it and a following comma would not fit on this one.
  void put_token() {
    const bool needs_space = std::exchange(needs_space_, false);
    if (column_ > indentation() && column_ + (needs_space ? 1 : 0) + width_of(token_.out.text) >= pretty_width) {
      break_line();
    } else if (needs_space) {
      put(" ");
    }
    put(token_.out.text);
    token_.out.text.clear();
  }

  void break_line() {
    column_ = indentation();
    output_.put('\n');
    output_.repeat(" ", column_);
  }

  Output& output_;
  TermWalk trial_;
  OneLine line_;
  Printer<Text> token_;
  std::size_t column_ = 0;
  std::size_t depth_ = 0;
  bool is_filled_ = false;  // Whether children share lines, as in a list of leaves or deeper than `max_levels`.
  bool is_empty_ = false;
  bool needs_space_ = false;
};

}  // namespace
}  // namespace aterm

void write_pretty(Word term, const SymbolTable& symbols, Output& output) {
  aterm::Layout layout(symbols, output);
  if (!layout.put_on_this_line(term)) aterm::TermWalk(symbols).run(term, layout);
}

}  // namespace pleach::internal

#include "formats/pretty.hpp"

#include <algorithm>

#include "formats/aterm_tokens.hpp"

namespace pleach::internal {
namespace {

constexpr std::size_t indent_step = 2;
constexpr std::size_t max_levels = 30;
constexpr std::size_t longest_character = 4;

/// A term on one line. It gives up once that is too wide, so its cost is bounded.
struct OneLine {
  aterm::Text out = {};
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
    if (as_string(term).value_or("").size() <= longest_character * room) return aterm::put_leaf(out, term);
    width += room + 1;
  }
  void open(const Group& group) { aterm::put_opener(out, group); }
  void close(char closer) { out.put(closer); }
  [[nodiscard]] Step child(Word /*term*/, std::size_t index) {
    if (index > 0) out.put(", ");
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

  /// Writes the term if it fits here with a comma after it.
  bool put_on_this_line(Word term) {
    line_.restart(pretty_width - std::min(pretty_width, column_ + 1));
    trial_.run(term, line_);
    if (!line_.fits()) return false;
    put(line_.out.text);
    return true;
  }

  void leaf(Word term) {
    token_.text.clear();
    aterm::put_leaf(token_, term);
    put_token();
  }

  void open(const Group& group) {
    token_.text.clear();
    aterm::put_opener(token_, group);
    put_token();
    if (depth_++ < max_levels) {
      is_empty_ = group.children.empty();
      is_filled_ = depth_ == max_levels || (group.opener == '[' && are_all_leaves(group.children));
    }
  }

  [[nodiscard]] Step child(Word term, std::size_t index) {
    if (index > 0) put(",");
    if (is_filled_ && (index > 0 || depth_ > max_levels)) {
      owes_space_ = index > 0;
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
    token_.text = closer;
    put_token();
  }

 private:
  [[nodiscard]] std::size_t indentation() const { return indent_step * std::min(depth_, max_levels); }

  void put(std::string_view text) {
    output_.put(text);
    column_ += width_of(text);
  }

  /// Leaves room for a comma.
  void put_token() {
    const bool owes_space = std::exchange(owes_space_, false);
    if (column_ > indentation() && column_ + (owes_space ? 1 : 0) + width_of(token_.text) >= pretty_width) {
      break_line();
    } else if (owes_space) {
      put(" ");
    }
    put(token_.text);
  }

  void break_line() {
    column_ = indentation();
    output_.put('\n');
    output_.repeat(" ", column_);
  }

  Output& output_;
  TermWalk trial_;
  OneLine line_;
  aterm::Text token_;
  std::size_t column_ = 0;
  std::size_t depth_ = 0;
  bool is_filled_ = false;  // Children share lines: in a list of leaves, and from `max_levels` down.
  bool is_empty_ = false;
  bool owes_space_ = false;
};

}  // namespace

void write_pretty(Word term, const SymbolTable& symbols, Output& output) {
  Layout layout(symbols, output);
  if (!layout.put_on_this_line(term)) TermWalk(symbols).run(term, layout);
}

}  // namespace pleach::internal

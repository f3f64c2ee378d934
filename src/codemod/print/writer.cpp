#include "codemod/print/writer.hpp"

#include <algorithm>
#include <array>

#include "platform/file.hpp"

namespace pleach::internal::codemod {

std::string Shift::applied_to(std::string_view indentation) const {
  if (indentation.starts_with(from)) {
    std::string result = to;
    indentation.remove_prefix(from.size());
    for (; !from_unit.empty() && indentation.starts_with(from_unit); indentation.remove_prefix(from_unit.size()))
      result += to_unit;
    return result.append(indentation);
  }
  // The line is indented less than `from`. Shift it by the same amount, but not past the margin.
  if (to.starts_with(from)) return to.substr(from.size()) + std::string(indentation);
  if (!from.starts_with(to)) return std::string(indentation);
  return std::string(indentation.substr(std::min(from.size() - to.size(), indentation.size())));
}

void Writer::put(std::string_view text) {
  if (text.empty()) return;
  append(text.substr(make_room_for(text, false)));
  copied_up_to_ = nullptr;
}

void Writer::new_line(std::string_view indentation) {
  line_state_ = LineState::open;
  append(line_end_);
  append(indentation);
}

void Writer::break_line(std::string_view indentation) {
  cut_to(without_final_blanks(text_.size()));
  new_line(indentation);
}

void Writer::terminate(std::string_view terminator) {
  const std::size_t end = without_final_blanks(line_state_ == LineState::ends_in_comment ? last_comment_.at : here());
  if (end > line_start_ && text_[end - 1] != ';' && text_[end - 1] != ',') put(terminator);
}

void Writer::displace(const Tree& tree, Range comment) {
  displaced_.push_back(displaced_comment(tree, comment, here()));
  displaced_.back().follows_code = false;
}

std::size_t Writer::without_final_blanks(std::size_t size) const {
  while (size > line_start_ && is_blank(text_[size - 1])) --size;
  return size;
}

bool Writer::is_line_continued() const {
  const std::string_view above = text().substr(0, line_start_);
  return above.ends_with("\\\n") || above.ends_with("\\\r\n");
}

bool Writer::ends_in_word() const {
  const std::size_t end = without_final_blanks(text_.size());
  return end > line_start_ && is_word_character(text_[end - 1]);
}

bool Writer::can_break_line() {
  if (!file_.language->is_indented()) return true;
  auto& [at, depth, quote] = scan_;
  static constexpr std::array<bool, 256> matters = [] {
    std::array<bool, 256> table{};
    for (const char each : std::string_view("\\#\"'([{}])")) table[static_cast<unsigned char>(each)] = true;
    return table;
  }();
  while (at < text_.size()) {
    if (!matters[static_cast<unsigned char>(text_[at])]) {
      ++at;
      continue;
    }
    const std::string_view rest = text().substr(at);
    std::size_t size = 1;
    if (rest[0] == '\\') {
      size = 2;
    } else if (!quote.empty()) {
      if (rest.starts_with(quote)) size = std::exchange(quote, {}).size();
    } else if (rest[0] == '#') {
      // Stop before a comment on the last line, since take_back_comment() may still remove it.
      if ((size = rest.find('\n')) == std::string_view::npos) break;
    } else if (rest[0] == '"' || rest[0] == '\'') {
      const std::string_view triple = rest[0] == '"' ? R"(""")" : "'''";
      quote = rest.starts_with(triple) ? triple : triple.substr(2);
      size = quote.size();
    } else {
      depth += static_cast<int>(std::ranges::count("([{", rest[0]) - std::ranges::count(")]}", rest[0]));
    }
    at += size;
  }
  return depth > 0 && quote.empty();
}

void Writer::indent(std::string_view indentation) {
  cut_to(line_start_);
  append(indentation);
}

void Writer::join_line() {
  cut_to(text_.find_last_not_of(" \t\r\n") + 1);
  line_start_ = text_.rfind('\n') + 1;
}

/// Truncates the output. Any text of the file that is cut off becomes part of the next edit.
void Writer::cut_to(std::size_t size) {
  for (; !edits_.empty() && edits_.back().after.end > size; edits_.pop_back()) {
    kept_in_file_ = edits_.back().before.begin;
    kept_in_text_ = edits_.back().after.begin;
  }
  const Offset lost = kept_in_text_ - std::min(kept_in_text_, static_cast<Offset>(size));
  kept_in_file_ -= lost;
  kept_in_text_ -= lost;
  text_.resize(size);
  scan_.at = std::min(scan_.at, size);
}

void Writer::take_back_comment() {
  const std::size_t comment_end = last_comment_.at + last_comment_.text.size();
  const std::string blanks_after = text_.substr(std::min(comment_end, text_.size()));
  cut_to(without_final_blanks(last_comment_.at));
  last_comment_.at = here();
  last_comment_.follows_code = true;
  displaced_.push_back(std::exchange(last_comment_, {}));
  append(blanks_after);
}

void Writer::copy(const Tree& tree, Range range, const Shift& shift, bool is_in_place) {
  if (range.begin >= range.end) return;
  range.begin += make_room_for(tree.text_of(range), tree.text.data() + range.begin == copied_up_to_);
  if (&tree == &file_ && shift.from == shift.to) {
    if (is_in_place && range.begin >= kept_in_file_) note_kept(range);
    append(tree.text_of(range));
  } else {
    append_shifted(tree, range, shift);
  }
  copied_up_to_ = tree.text.data() + range.end;
  const std::span<const Range> comments = tree.comments_in(range);
  if (comments.empty() || !tree.is_line_comment(comments.back()) || tree.after_blanks(comments.back().end) < range.end)
    return;
  last_comment_ = displaced_comment(tree, comments.back(), here() - (range.end - comments.back().begin));
  // A comment on a line of its own is never taken out to make room for code. A line break is allowed before it, so one
  // is allowed after it too.
  const bool can_move = line_state_ == LineState::open && !tree.is_multiline(comments.back()) &&
                        without_final_blanks(last_comment_.at) > line_start_;
  line_state_ = can_move ? LineState::ends_in_comment : LineState::closed;
}

std::string Writer::indentation() const {
  return text_.substr(line_start_, text_.find_first_not_of(" \t", line_start_) - line_start_);
}

std::vector<Edit> Writer::take_edits() {
  const auto size = static_cast<Offset>(file_.text.size());
  note_kept({size, size});
  return std::move(edits_);
}

Offset Writer::make_room_for(std::string_view next, bool continues) {
  const std::size_t blanks = next.find_first_not_of(" \t");
  if (blanks == std::string_view::npos) return 0;
  if (line_state_ != LineState::open) {
    const std::string_view rest = next.substr(blanks);
    const bool has_comment = last_comment_.at + last_comment_.text.size() > line_start_;
    if (is_newline(rest[0])) {
      line_state_ = LineState::open;
    } else if (!has_comment && (rest.starts_with("//") || rest.starts_with("/*"))) {
      // A preprocessor line may end in a comment.
      if (rest.find('\n') != std::string_view::npos) line_state_ = LineState::open;
    } else if (std::exchange(line_state_, LineState::open) == LineState::ends_in_comment) {
      take_back_comment();
    } else {
      break_line(indentation());
      return static_cast<Offset>(blanks);
    }
  }
  if (std::exchange(joins_next_, false) || !separates_words_ || continues || text_.empty()) return 0;
  // Add a space where a comment's slash would form `//` or `</` with the character before it, or where two words would
  // join.
  const bool would_start_comment = (next.starts_with("/*") || next.starts_with("//")) && !text_.ends_with("*/") &&
                                   (text_.back() == '/' || (text_.back() == '<' && file_.language->has("jsx_element")));
  if (would_start_comment || (is_word_character(text_.back()) && is_word_character(next[0]))) append(" ");
  return 0;
}

void Writer::append(std::string_view text) {
  if (text_.size() + text.size() > max_file_size) {
    throw Error(error(Code::too_large, {}, "the result is larger than {}", byte_size(max_file_size)));
  }
  if (const std::size_t last = text.rfind('\n'); last != std::string_view::npos) line_start_ = text_.size() + last + 1;
  text_ += text;
}

void Writer::append_shifted(const Tree& tree, Range range, const Shift& shift) {
  for (std::size_t size = 0; (size = tree.text_of(range).find('\n')) != std::string_view::npos;) {
    append(tree.text.substr(range.begin, size));
    append(&tree == &file_ ? "\n" : line_end_);
    range.begin += static_cast<Offset>(size + 1);
    const Offset first = tree.after_blanks(range.begin);
    if (first > range.end || first == tree.text.size() || is_newline(tree.text[first])) continue;
    if (tree.is_in_string(range.begin)) continue;
    append(shift.applied_to(tree.text_of({range.begin, first})));
    range.begin = first;
  }
  append(tree.text_of(range));
}

void Writer::note_kept(Range range) {
  Edit edit{{kept_in_file_, range.begin}, {kept_in_text_, here()}};
  if (file_.text_of(edit.before) != text().substr(edit.after.begin)) edits_.push_back(edit);
  kept_in_file_ = range.end;
  kept_in_text_ = here() + range.size();
}

}  // namespace pleach::internal::codemod

#include "codemod/imports/text_changes.hpp"

namespace pleach::internal::codemod {

void apply_replacements(std::vector<Replacement> replacements, Printed& printed) {
  std::ranges::stable_sort(replacements, {}, [](const Replacement& each) { return each.range.begin; });
  std::string text;
  Offset copied = 0;
  for (const auto& [range, replacement] : replacements) {
    text.append(printed.text, copied, range.begin - copied).append(replacement);
    copied = range.end;
  }
  printed.text = std::move(text.append(printed.text, copied));

  // Old edits and replacements that touch in the text between them become one edit. Offsets wrap around, so the sums of
  // the changes in length may be negative.
  std::vector<Edit> merged;
  Offset removed_before = 0;
  Offset added_after = 0;
  auto edit = printed.edits.begin();
  auto next = replacements.begin();
  while (edit != printed.edits.end() || next != replacements.end()) {
    const Offset begin = std::min(edit != printed.edits.end() ? edit->after.begin : end_of_text,
                                  next != replacements.end() ? next->range.begin : end_of_text);
    Edit whole{{begin + removed_before, 0}, {begin + added_after, 0}};
    Offset end = begin;
    while (true) {
      if (edit != printed.edits.end() && edit->after.begin <= end) {
        end = std::max(end, edit->after.end);
        removed_before += edit->before.size() - edit->after.size();
        ++edit;
      } else if (next != replacements.end() && next->range.begin <= end) {
        end = std::max(end, next->range.end);
        added_after += static_cast<Offset>(next->text.size()) - next->range.size();
        ++next;
      } else {
        break;
      }
    }
    whole.before.end = end + removed_before;
    whole.after.end = end + added_after;
    merged.push_back(whole);
  }
  printed.edits = std::move(merged);
}

Offset start_of_line(std::string_view text, Offset at) {
  return static_cast<Offset>(text.substr(0, at).find_last_of("\r\n") + 1);
}

Offset start_of_next_line(std::string_view text, Offset at) {
  const std::size_t end = std::min(text.find_first_of("\r\n", at), text.size());
  return static_cast<Offset>(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
}

Offset after_blank_lines(std::string_view text, Offset at) {
  const std::size_t code = text.find_first_not_of(" \t\r\n", at);
  return code == std::string_view::npos ? static_cast<Offset>(text.size())
                                        : std::max(at, start_of_line(text, static_cast<Offset>(code)));
}

Offset before_blank_lines(std::string_view text, Offset at) {
  const std::size_t code = text.substr(0, at).find_last_not_of(" \t\r\n");
  return code == std::string_view::npos ? 0 : std::min(at, start_of_next_line(text, static_cast<Offset>(code)));
}

std::optional<Offset> end_of_line_after(const Tree& tree, Offset at) {
  while (true) {
    at = tree.after_blanks(at);
    if (at == tree.text.size() || is_newline(tree.text[at])) return at;
    const auto comment = std::ranges::lower_bound(tree.comments, at, {}, &Range::begin);
    if (comment == tree.comments.end() || comment->begin != at) return std::nullopt;
    at = comment->end;
  }
}

bool has_blank_line(std::string_view text, Range range) {
  for (Offset at = start_of_next_line(text, range.begin); at < range.end; at = start_of_next_line(text, at)) {
    if (after_blank_lines(text, at) > at) return true;
  }
  return false;
}

Range trimmed_range(const Tree& tree, NodeId id) {
  Range range = tree[id];
  while (range.size() > 0 && is_space(tree.text[range.end - 1])) --range.end;
  return range;
}

}  // namespace pleach::internal::codemod

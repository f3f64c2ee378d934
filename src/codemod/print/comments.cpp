#include "codemod/print/comments.hpp"

#include <algorithm>

#include "codemod/print/conventions.hpp"
#include "codemod/print/layout.hpp"
#include "codemod/print/writer.hpp"

namespace pleach::internal::codemod {
namespace {

/// Returns the last node that starts before `offset`, or the root.
NodeId last_node_before(const Tree& tree, Offset offset) {
  const auto after = std::ranges::lower_bound(tree.nodes.begin() + 1, tree.nodes.end(), offset, {}, &Node::begin);
  return static_cast<NodeId>(after - tree.nodes.begin() - 1);
}

/// Returns the innermost node that has `offset` strictly inside it, or the root.
NodeId node_around(const Tree& tree, Offset offset) {
  NodeId node = last_node_before(tree, offset);
  while (node != 0 && tree[node].end <= offset) node = tree[node].parent;
  return node;
}

std::string_view first_line_of(std::string_view comment) {
  if (const std::size_t end = comment.find("*/"); comment.starts_with("/*") && end != std::string_view::npos) {
    comment = comment.substr(0, end + 2);
  }
  comment = comment.substr(0, comment.find_first_of("\r\n"));
  return comment.substr(0, comment.find_last_not_of(" \t") + 1);
}

/// Chooses where in the printed text to insert each comment that the printer could not copy in place.
class CommentPlacer {
 public:
  CommentPlacer(const Tree& tree, std::string_view line_end)
      : tree_(tree), conventions_(conventions_of(*tree.language)), line_end_(line_end) {}

  /// Places all the comments that belong to one line. Lines must be passed in order.
  void place(std::span<const DisplacedComment> comments, std::uint32_t line) {
    const Range text = text_of_line(line);
    const std::span<const Range> present = tree_.comments_in(text);
    const bool is_taken = !present.empty() && tree_.is_line_comment(present.back());
    Offset end = is_taken ? present.back().begin : text.end;
    while (end > text.begin && is_blank(tree_.text[end - 1])) --end;
    const bool can_end_line = end > text.begin && is_between_tokens(text.end) && !is_preprocessor_line(line);

    for (const DisplacedComment& comment : comments) {
      // Two comments at the end of one line would merge into one. Accept that only for a directive such as `# noqa`,
      // which must stay on its line.
      const bool wants_end =
          is_same_line_directive(*tree_.language, comment.text) || (comments.size() == 1 && !is_taken);
      if (can_end_line && wants_end && comment.follows_code && comment.text.find('\n') == std::string_view::npos) {
        const std::size_t blanks = std::clamp<std::size_t>(comment.blanks.size(), 1, 2);
        insertions_.push_back({end, std::string(blanks, ' ').append(comment.text)});
      } else {
        const Offset start = tree_.lines().start_of(line_with_room_above(line));
        insertions_.push_back({start, on_own_lines(comment, tree_.indentation_at(start))});
      }
    }
  }

  std::vector<Insertion> take() {
    std::ranges::stable_sort(insertions_, {}, &Insertion::at);
    return std::move(insertions_);
  }

 private:
  /// Returns the range of a line, without its line ending.
  [[nodiscard]] Range text_of_line(std::uint32_t line) const {
    const Offset begin = tree_.lines().start_of(line);
    auto end = static_cast<Offset>(std::min(tree_.text.find('\n', begin), tree_.text.size()));
    if (end > begin && tree_.text[end - 1] == '\r') --end;
    return {begin, end};
  }

  /// Whether the line break at `offset` is ordinary white space: not after a backslash, and not in a string, a comment
  /// or JSX text.
  [[nodiscard]] bool is_between_tokens(Offset offset) const {
    if (offset > 0 && tree_.text[offset - 1] == '\\') return false;
    if (tree_.is_in_string(offset) || tree_.is_in_comment(offset)) return false;
    const Kind& kind = tree_.kind(node_around(tree_, offset));
    return !kind.is(KindRow::is_leaf | KindRow::is_token) && kind.name != conventions_.markup;
  }

  [[nodiscard]] bool is_preprocessor_line(std::uint32_t line) const {
    if (conventions_.preprocessor_lines.empty()) return false;
    while (line > 0 && tree_.text_of(text_of_line(line - 1)).ends_with('\\')) --line;
    return tree_.text.substr(tree_.after_blanks(tree_.lines().start_of(line))).starts_with('#');
  }

  /// Returns the nearest line, at or above `line`, above which a comment can be inserted. The comment must not land
  /// inside a token, or between a directive or doc comment and its code.
  std::uint32_t line_with_room_above(std::uint32_t line) {
    const std::uint32_t wanted = line;
    for (; line > 0; --line) {
      if (line == searched_from_) {
        line = found_;
        break;
      }
      const Range above = text_of_line(line - 1);
      const std::span<const Range> comments = tree_.comments_in({0, above.end});
      const bool is_annotated = !comments.empty() && comments.back().end > above.begin &&
                                tree_.starts_line(comments.back().begin) &&
                                applies_to_next_line(*tree_.language, tree_.text_of(comments.back()));
      if (!is_annotated && is_between_tokens(above.end)) break;
    }
    searched_from_ = wanted;
    return found_ = line;
  }

  [[nodiscard]] std::string on_own_lines(const DisplacedComment& comment, std::string_view indentation) const {
    const Shift shift{comment.indentation, std::string(indentation)};
    std::string result(indentation);
    for (std::string_view rest = comment.text;;) {
      const std::size_t size = rest.find('\n');
      const std::string_view line = rest.substr(0, size);
      result.append(line.substr(0, line.find_last_not_of('\r') + 1)).append(line_end_);
      if (size == std::string_view::npos) return result;
      rest.remove_prefix(size + 1);
      const std::size_t blanks = rest.find_first_not_of(" \t");
      if (!is_newline(rest[blanks])) result += shift.applied_to(rest.substr(0, blanks));
      rest.remove_prefix(blanks);
    }
  }

  const Tree& tree_;
  const Conventions& conventions_;
  std::string_view line_end_;
  std::vector<Insertion> insertions_;
  // A cache of the last call to line_with_room_above, so that many comments in one long JSX element do not repeat the
  // search.
  std::uint32_t searched_from_ = 0;
  std::uint32_t found_ = 0;
};

}  // namespace

DisplacedComment displaced_comment(const Tree& tree, Range comment, Offset at) {
  const Offset code_end = tree.before_blanks(comment.begin);
  return {tree.text_of(comment), tree.indentation_at(comment.begin), tree.text_of({code_end, comment.begin}),
          !tree.starts_line(comment.begin), at};
}

CommentTracker::CommentTracker(const Tree& file)
    : file_(file), nodes_(file.nodes.size()), states_(file.comments.size()) {}

void CommentTracker::note_used(NodeId node) {
  for (; (nodes_[node] & used) == 0; node = file_[node].parent) nodes_[node] |= used;
}

void CommentTracker::note_element(NodeId node, bool is_itself) {
  nodes_[node] |= is_itself ? element | element_itself : element;
}

std::size_t CommentTracker::index_of(const Range& comment) const {
  return static_cast<std::size_t>(&comment - file_.comments.data());
}

bool CommentTracker::claim(Range range) {
  bool were_free = true;
  for (const Range& comment : file_.comments_in(range)) {
    State& state = states_[index_of(comment)];
    were_free &= state == State::free;
    state = std::max(state, State::claimed);
  }
  return were_free;
}

bool CommentTracker::is_claimed(Range comment) const {
  return states_[index_of(file_.comments_in(comment)[0])] != State::free;
}

void CommentTracker::note_printed(Range range) {
  for (const Range& comment : file_.comments_in(range)) states_[index_of(comment)] = State::printed;
}

void CommentTracker::drop(Range range) {
  for (const Range& comment : file_.comments_in(range)) states_[index_of(comment)] = State::dropped;
}

void CommentTracker::detach(const Range& comment) {
  State& state = states_[index_of(comment)];
  state = std::max(state, State::detached);
}

void CommentTracker::note_text(std::string_view text) {
  if (file_.comments.empty()) return;
  constexpr std::size_t max_size = 400;  // Bounds the work on a long line that is full of slashes.
  for (std::size_t at = 0; (at = text.find_first_of("#/", at)) != std::string_view::npos; ++at) {
    const std::string_view rest = text.substr(at, max_size);
    if (rest[0] == '#' || rest.starts_with("//") || rest.starts_with("/*")) first_lines_.emplace(first_line_of(rest));
  }
}

bool CommentTracker::belongs_to_deleted_code(Range comment) const {
  NodeId node = node_around(file_, comment.begin);
  if (!file_.token(node).empty()) return false;
  // A comment between statements belongs to the statement before it on its line. If there is none, it belongs to the
  // next statement, or else to the previous one.
  const NodeId last = last_node_before(file_, comment.begin);
  const NodeId before = last == node ? no_node : file_.child_towards(node, last);
  const NodeId after = last + 1 < file_[node].next ? last + 1 : no_node;
  const auto is_statement = [&](NodeId child) {
    return child != no_node && file_[child].slot != no_slot && holds_statements(file_, node, file_[child].slot);
  };
  const bool is_label = after != no_node && file_[after].slot != no_slot && file_.token(after).empty() &&
                        !file_.is_line_comment(comment) && file_.after_blanks(comment.end) == file_[after].begin;
  if (is_statement(before) && (!file_.starts_line(comment.begin) || !is_statement(after))) {
    node = before;
  } else if (is_statement(after) || is_label) {
    node = after;
  } else if (after != no_node && is_indented_block(file_, after) && file_.starts_line(comment.begin)) {
    node = after + 1;
  }
  for (; node != 0 && is_deleted(node); node = file_[node].parent) {
    const bool is_listed =
        file_[node].slot != no_slot && file_.slot_of(node).has(SlotRow::repeats) &&
        (file_.slot_of(node).has(SlotRow::has_commas) || file_.kind(file_[node].parent).operators.empty());
    if (is_listed || file_.kind(node).is(KindRow::is_statement) ||
        file_.kind(file_[node].parent).is(KindRow::is_expression_statement))
      return true;
  }
  return false;
}

std::vector<Range> CommentTracker::unplaced() const {
  std::vector<Range> found;
  for (const Range& comment : file_.comments) {
    if (states_[index_of(comment)] >= State::printed || (!is_detached(comment) && belongs_to_deleted_code(comment)))
      continue;
    if (!first_lines_.contains(std::string(first_line_of(file_.text_of(comment))))) found.push_back(comment);
  }
  return found;
}

std::vector<DisplacedComment> locate_comments(std::span<const Range> comments, const Tree& file,
                                              std::vector<NodePosition> positions) {
  std::ranges::stable_sort(positions, {}, &NodePosition::node);
  std::vector<NodePosition> by_end = positions;
  const auto end_of = [&](const NodePosition& each) { return file[each.node].end; };
  std::ranges::stable_sort(by_end, {}, end_of);
  const auto first_from = [&](NodeId node) {
    return std::ranges::lower_bound(positions, node, {}, &NodePosition::node);
  };

  std::vector<DisplacedComment> result;
  for (const Range comment : comments) {
    // Find the innermost node around the comment of which some part was printed.
    NodeId owner = node_around(file, comment.begin);
    // A comment directly after a block's `{`, as in `if (a) {  // why`, belongs to the statement that owns the block.
    if (file.kind(owner).is(KindRow::is_block) && file.token(owner + 1) == "{" &&
        file.after_blanks(file[owner + 1].end) == comment.begin)
      owner = file[owner].parent;
    const auto is_within_owner = [&](auto found) { return found != positions.end() && found->node < file[owner].next; };
    while (owner != 0 && !is_within_owner(first_from(owner))) owner = file[owner].parent;
    Offset at = is_within_owner(first_from(owner)) ? first_from(owner)->range.begin : 0;

    const auto next = first_from(last_node_before(file, comment.begin) + 1);
    const auto later = std::ranges::upper_bound(by_end, comment.begin, {}, end_of);
    const bool has_previous = later != by_end.begin() && (later - 1)->node > owner;
    const bool starts_line = file.starts_line(comment.begin);
    if (has_previous && !starts_line &&
        file.lines().number_at(end_of(*(later - 1))) == file.lines().number_at(comment.begin)) {
      at = (later - 1)->range.end;
    } else if (is_within_owner(next) && (starts_line || has_previous)) {
      at = next->range.begin;
    }
    result.push_back(displaced_comment(file, comment, at));
  }
  return result;
}

std::vector<Insertion> place_comments(std::vector<DisplacedComment> comments, const Tree& printed,
                                      std::string_view line_end) {
  const auto line_of = [&](const DisplacedComment& each) { return printed.lines().number_at(each.at); };
  std::ranges::stable_sort(comments, {}, line_of);
  CommentPlacer placer(printed, line_end);
  for (auto first = comments.begin(); first != comments.end();) {
    const auto last = std::ranges::upper_bound(first, comments.end(), line_of(*first), {}, line_of);
    placer.place({first, last}, line_of(*first));
    first = last;
  }
  return placer.take();
}

void apply_insertions(std::span<const Insertion> insertions, std::string& text, std::vector<Edit>& edits) {
  std::string new_text;
  std::vector<Edit> new_edits;
  Offset copied = 0;  // How much of the old text has been copied.
  Offset added = 0;
  Edit latest{};  // The last of `edits` that has been copied to `new_edits`, with its original offsets.
  auto next = edits.begin();
  const auto pass_edits_up_to = [&](Offset at) {
    for (; next != edits.end() && next->after.begin <= at; latest = *next++) {
      new_edits.push_back({next->before, {next->after.begin + added, next->after.end + added}});
    }
  };
  for (const Insertion& insertion : insertions) {
    pass_edits_up_to(insertion.at);
    if (new_edits.empty() || new_edits.back().after.end < insertion.at + added) {
      const Offset in_file = latest.before.end + (insertion.at - latest.after.end);
      new_edits.push_back({{in_file, in_file}, {insertion.at + added, insertion.at + added}});
    }
    new_text.append(text, copied, insertion.at - copied).append(insertion.text);
    copied = insertion.at;
    added += static_cast<Offset>(insertion.text.size());
    new_edits.back().after.end += static_cast<Offset>(insertion.text.size());
  }
  pass_edits_up_to(static_cast<Offset>(text.size()));
  text = new_text.append(text, copied);
  edits = std::move(new_edits);
}

}  // namespace pleach::internal::codemod

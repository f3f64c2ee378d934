// Keeping the file's comments through a rewrite.
//
// Most comments are copied with the text round them, or move with an element of a list. A comment that finds no place
// that way is *displaced*: it is put in afterwards, at a line end or on a line of its own near the code that it
// belonged to.
//
// Invariants: a comment is dropped only if its statement or element is deleted, and putting a displaced comment in
// never changes how the code is read.
#pragma once

#include <unordered_set>

#include "codemod/syntax/parser.hpp"

namespace pleach::internal::codemod {

struct DisplacedComment {
  std::string_view text;
  std::string_view indentation;  // Of the line on which it started.
  std::string_view blanks;       // Between it and the code before it.
  bool follows_code;             // It did not start its line.
  Offset at;                     // In the printed text: a place on the line that it belongs to.
};

[[nodiscard]] DisplacedComment displaced_comment(const Tree& tree, Range comment, Offset at);

/// Where a node of the file, or what has replaced it, stands in the printed text.
struct NodePosition {
  NodeId node;
  Range range;
};

/// What becomes of each comment of the file, and of the nodes that comments belong to.
class CommentLedger {
 public:
  explicit CommentLedger(const Tree& file);

  // Before printing: what the result has kept of the file.

  /// The result holds this node, or something in its place.
  void note_used(NodeId node);
  /// Likewise, as an element of a list that has changed. `is_itself` is false for a replacement.
  void note_element(NodeId node, bool is_itself);
  /// A pattern has matched this statement by its parts, so it is rewritten, not deleted, when it disappears.
  void note_rewritten(NodeId node) { nodes_[node] |= rewritten; }

  /// Whether nothing is left of the node: neither a part nor a replacement.
  [[nodiscard]] bool is_deleted(NodeId node) const { return (nodes_[node] & (used | rewritten)) == 0; }
  [[nodiscard]] bool is_element(NodeId node) const { return (nodes_[node] & element) != 0; }
  [[nodiscard]] bool is_element_itself(NodeId node) const { return (nodes_[node] & element_itself) != 0; }

  // While printing. Each range stands for the comments in it.

  /// Reserves comments for one place. False if one of them was reserved already.
  bool claim(Range range);
  [[nodiscard]] bool is_claimed(Range comment) const;
  void note_printed(Range range);
  /// They go with a deleted node.
  void drop(Range range);
  [[nodiscard]] bool is_dropped(const Range& comment) const { return states_[index_of(comment)] == State::dropped; }
  /// It is to be displaced, though the text round it is printed.
  void detach(const Range& comment);
  [[nodiscard]] bool is_detached(const Range& comment) const { return states_[index_of(comment)] == State::detached; }
  /// A rule has put in text that may hold comments of the file, as `source-text` does.
  void note_text(std::string_view text);

  /// After printing: the comments that were neither printed nor dropped, and whose statement or element was not
  /// deleted.
  [[nodiscard]] std::vector<Range> homeless() const;

 private:
  enum NodeFlag : std::uint8_t { used = 1, element = 2, element_itself = 4, rewritten = 8 };
  enum class State : std::uint8_t { free, claimed, detached, printed, dropped };

  [[nodiscard]] std::size_t index_of(const Range& comment) const;
  [[nodiscard]] bool belongs_to_deleted_code(Range comment) const;

  const Tree& file_;
  std::vector<std::uint8_t> nodes_;
  std::vector<State> states_;                    // By comment.
  std::unordered_set<std::string> first_lines_;  // Of what looks like a comment in the text that rules put in.
};

/// Finds the line of the printed text that each of these comments of the file belongs to.
[[nodiscard]] std::vector<DisplacedComment> locate_comments(std::span<const Range> comments, const Tree& file,
                                                            std::vector<NodePosition> positions);

struct Insertion {
  Offset at;
  std::string text;
};

/// Gives each comment the nearest place that can hold it. `printed` is a whole tree. The result is sorted.
[[nodiscard]] std::vector<Insertion> place_comments(std::vector<DisplacedComment> comments, const Tree& printed,
                                                    std::string_view line_end);

/// Puts them into `text`, and brings up to date the `edits` that lead to it.
void apply_insertions(std::span<const Insertion> insertions, std::string& text, std::vector<Edit>& edits);

}  // namespace pleach::internal::codemod

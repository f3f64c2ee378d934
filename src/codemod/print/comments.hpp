// Keeps the file's comments through a rewrite.
//
// Most comments are copied with the text around them, or move with an element of a list. Any other comment is
// *displaced*: it is inserted after printing, at the end of a line or on a line of its own, near the code that it
// belonged to.
//
// Invariants: a comment is dropped only if its statement or element is deleted, and inserting a displaced comment never
// changes how the code parses.
#pragma once

#include <unordered_set>

#include "codemod/syntax/parser.hpp"

namespace pleach::internal::codemod {

struct DisplacedComment {
  std::string_view text;
  std::string_view indentation;  // The indentation of the line on which the comment started.
  std::string_view blanks;       // The blanks between the comment and the code before it.
  bool follows_code;             // Whether code came before the comment on its line.
  Offset at;                     // An offset in the printed text, on the line that the comment belongs to.
};

[[nodiscard]] DisplacedComment displaced_comment(const Tree& tree, Range comment, Offset at);

/// The range of the printed text that holds a node of the file, or its replacement.
struct NodePosition {
  NodeId node;
  Range range;
};

/// Tracks what happens to each comment of the file, so that none is lost or printed twice. It also knows which nodes
/// are still in the result, since a comment is dropped with its node.
class CommentTracker {
 public:
  explicit CommentTracker(const Tree& file);

  // Before printing: these record which nodes of the file the result keeps.

  /// Records that the result holds this node or a replacement for it, and so a part of each of its ancestors.
  void note_used(NodeId node);
  /// Records that a changed list of the result has this node of the file as an element. `is_itself` is false if the
  /// list has only a replacement for the node.
  void note_element(NodeId node, bool is_itself);
  /// Whether the result holds no part of the node and no replacement for it.
  [[nodiscard]] bool is_deleted(NodeId node) const { return (nodes_[node] & used) == 0; }
  [[nodiscard]] bool is_element(NodeId node) const { return (nodes_[node] & element) != 0; }
  [[nodiscard]] bool is_element_itself(NodeId node) const { return (nodes_[node] & element_itself) != 0; }

  // While printing. A function that takes a range acts on all the comments in it.

  /// Reserves the comments in `range` for the caller to print. Returns false if any of them was already taken.
  bool claim(Range range);
  [[nodiscard]] bool is_claimed(Range comment) const;
  void note_printed(Range range);
  /// Records that the comments in `range` are deleted along with their node.
  void drop(Range range);
  [[nodiscard]] bool is_dropped(const Range& comment) const { return states_[index_of(comment)] == State::dropped; }
  /// Makes the printer skip a comment when it copies the text around it. The comment is inserted after printing
  /// instead.
  void detach(const Range& comment);
  [[nodiscard]] bool is_detached(const Range& comment) const { return states_[index_of(comment)] == State::detached; }
  /// Scans text that a rule has inserted, for example from `source-text`, so that comments copied into it are not
  /// inserted again.
  void note_text(std::string_view text);

  /// After printing: returns the comments that must still be inserted somewhere. They were neither printed nor dropped,
  /// and their statement or element was not deleted.
  [[nodiscard]] std::vector<Range> unplaced() const;

 private:
  enum NodeFlag : std::uint8_t { used = 1, element = 2, element_itself = 4 };
  enum class State : std::uint8_t { free, claimed, detached, printed, dropped };

  [[nodiscard]] std::size_t index_of(const Range& comment) const;
  [[nodiscard]] bool belongs_to_deleted_code(Range comment) const;

  const Tree& file_;
  std::vector<std::uint8_t> nodes_;
  std::vector<State> states_;  // The state of each comment of the file.
  /// The first line of everything that looks like a comment in text that rules inserted.
  std::unordered_set<std::string> first_lines_;
};

/// For each of these comments of the file, finds the line of the printed text that it belongs to.
[[nodiscard]] std::vector<DisplacedComment> locate_comments(std::span<const Range> comments, const Tree& file,
                                                            std::vector<NodePosition> positions);

struct Insertion {
  Offset at;
  std::string text;
};

/// Chooses for each comment the nearest place where it can be inserted, and returns the insertions in order. `printed`
/// must be a complete tree, not one from Parse::tree_within.
[[nodiscard]] std::vector<Insertion> place_comments(std::vector<DisplacedComment> comments, const Tree& printed,
                                                    std::string_view line_end);

/// Inserts the texts into `text`, and updates `edits`, which describe how the file became `text`.
void apply_insertions(std::span<const Insertion> insertions, std::string& text, std::vector<Edit>& edits);

}  // namespace pleach::internal::codemod

// Prints a term as text. Each term follows the node that it came from, in the file or in a quotation: the text between
// that node's children is copied, and the term's own children are printed in their places.
//
// The printer knows nothing of precedence. It records where it puts each node, and punctuation.hpp inserts brackets
// afterwards. The class is defined in nodes.cpp, lists.cpp and from_grammar.cpp.
#pragma once

#include "codemod/prepare/walker.hpp"
#include "codemod/print/comments.hpp"
#include "codemod/print/conventions.hpp"
#include "codemod/print/gaps.hpp"
#include "codemod/print/layout.hpp"
#include "codemod/print/writer.hpp"

namespace pleach::internal::codemod {

/// The range of the printed text that holds a term, without the white space around it.
struct Placement {
  Word term;
  Range range;
};

class Printer {
 public:
  /// The printer must run on the stack of `walker`.
  explicit Printer(ResultWalker& walker);

  // These throw Error if the term is not code.
  void put_file(Word term);
  void put_fragment(Word term);

  [[nodiscard]] Writer& writer() { return writer_; }
  /// Returns the offsets of statements that are new or follow a change, in a language where they could parse as a
  /// continuation of the previous statement.
  [[nodiscard]] std::vector<Offset> take_new_statements() { return std::move(new_statements_); }
  /// Returns where each built, moved or changed node was printed, in preorder. Nodes that were copied as part of an
  /// unchanged node are not listed.
  [[nodiscard]] std::vector<Placement> take_placements() { return std::move(placements_); }
  /// Returns the comments that must still be inserted, for `place_comments`. Call it before `take_placements`.
  [[nodiscard]] std::vector<DisplacedComment> displaced_comments() const;

 private:
  friend class ListEmitter;
  friend class GrammarPrinter;

  /// How one argument of a term corresponds to the children of the node whose text the term is printed from.
  struct SlotMatch {
    /// Pairs of a child and the value that replaces it. Unused if there is a `layout`.
    std::vector<std::pair<NodeId, Word>> singles = {};
    std::optional<Layout> layout = {};
    std::vector<Element> elements = {};
  };

  // nodes.cpp
  void copy(const Frame& frame, Range range);
  void note_kept_nodes(Word term);
  void flatten(Word term, NodeId anchor, std::vector<Element>& elements);
  [[nodiscard]] std::vector<Element> flattened(Word term);
  [[nodiscard]] std::optional<SlotMatch> match_slot(Word value, const Frame& frame, NodeId owner, int slot,
                                                    bool wants_layout = false);
  [[nodiscard]] bool fits_one_to_one(Word list, NodeId owner, std::span<const NodeId> children, const Frame& frame);
  void put_gap(const BorrowedGap& gap, const Frame& frame, const Shift& shift);
  void keep_terminator(Word term, const Frame& frame, NodeId node);
  [[nodiscard]] bool now_needs_semicolon(Word term, const Tree& tree, NodeId node);
  /// Prints `term` from the text of `node`, which has the same kind.
  void put_like(Word term, const Frame& frame, NodeId node);
  void put_parts_like(Word term, const Frame& frame, NodeId node);
  /// Prints `value`, which may be any code, at the position of `node` in `frame.tree`. It adds braces if the body of an
  /// `if` or the like needs them.
  void put_in_place_of(NodeId node, const Frame& frame, Word value, bool has_new_neighbours);
  void put_alone(const Element& element, const std::string& indentation, bool is_body);
  void put_element(const Element& element, const std::string& indentation);
  void put_text(std::string_view text);
  void put_leading_comments(NodeId node);
  void leave_directive_to_heading(NodeId block);
  std::size_t open_placement(Word term);
  void close_placement(std::size_t index);
  [[nodiscard]] Error misplaced_error(Word term, std::string_view what) const;

  // lists.cpp
  [[nodiscard]] std::vector<Element> elements_for(Word list, const Layout& layout, const Frame& frame);
  [[nodiscard]] ListId rebuilt_list(const SlotMatch& match, const Frame& frame, NodeId owner, int slot);
  void put_slot(const SlotMatch& match, const Frame& frame, NodeId owner, int slot);
  void put_list(const Layout& layout, const Frame& frame, std::vector<Element> elements, bool needs_lone_comma = false);
  void put_sequence(const Element& sequence, const std::string& indentation);
  void put_body(std::vector<Element> statements, const std::string& indentation);
  [[nodiscard]] std::string_view indentation_unit();
  [[nodiscard]] Shift shift_for(const Tree& tree, std::string_view from, std::string to);

  // from_grammar.cpp
  /// Prints a term with the tokens that the grammar requires. If `frame` is not null, it keeps what it can of the
  /// spacing of `node`.
  void put_from_grammar(Word term, const Frame* frame, NodeId node);

  const Document& document_;
  const Tree& file_;
  const Language& language_;
  const Conventions& conventions_;
  ResultWalker& walker_;
  Writer writer_;
  std::vector<Offset> new_statements_;
  std::vector<Placement> placements_;
  CommentTracker comments_;
  /// For each node of the file that a quotation rebuilt (see gaps.hpp), where the new node was printed. The comments
  /// that are inserted after printing go near it.
  std::vector<NodePosition> models_;
  std::string_view indentation_unit_;
  /// The unit of indentation of each quotation that has been printed.
  std::map<const Tree*, std::string_view> quoted_units_;
  bool is_file_ = false;  // False in put_fragment, which need not keep the comments of the rest of the file.
};

/// Returns the text of a string or a number, and nullopt for any other term.
[[nodiscard]] std::optional<std::string> plain_text(Word term);

}  // namespace pleach::internal::codemod

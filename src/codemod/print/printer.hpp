// From a term back to text. Each term is printed like the node that it came from, in the file or in a quotation: what
// stands between that node's children is copied, and the term's own children take their places.
//
// The printer knows no precedence. It notes where it puts each node, and punctuation.hpp adds the brackets afterwards.
// Its parts are in nodes.cpp, lists.cpp and spell.cpp.
#pragma once

#include "codemod/print/comments.hpp"
#include "codemod/print/conventions.hpp"
#include "codemod/print/gaps.hpp"
#include "codemod/print/layout.hpp"
#include "codemod/print/writer.hpp"
#include "runtime/stack.hpp"

namespace pleach::internal::codemod {

/// Where a node stands in the printed text, without the space round it.
struct Placement {
  Word term;
  Range range;
};

class Printer {
 public:
  /// It runs on `stack`, which it checks.
  Printer(const Document& document, Stack& stack);

  // These throw Error if the term is no code.
  void put_file(Word term);
  void put_fragment(Word term);

  [[nodiscard]] Writer& writer() { return writer_; }
  /// Where each statement starts that has a new one before it, in a language in which it could continue that.
  [[nodiscard]] std::vector<Offset> take_new_statements() { return std::move(new_statements_); }
  /// One for each node that is built, moved or changed, outermost first. What is copied along with a node has none.
  [[nodiscard]] std::vector<Placement> take_placements() { return std::move(placements_); }
  /// The comments that are not in the text and must be kept, for `place_comments`. Call it before `take_placements`.
  [[nodiscard]] std::vector<DisplacedComment> displaced_comments() const;

 private:
  friend class ListEmitter;
  friend class Speller;

  /// How one slot of a term fits the node that it is printed like.
  struct Fit {
    std::vector<std::pair<NodeId, Word>> singles = {};  // Values that each take the place of one child.
    std::optional<Layout> layout = {};
    std::vector<Element> elements = {};
  };

  // nodes.cpp
  void check_limits();
  void copy(const Frame& frame, Range range);
  void find_survivors(Word term);
  void flatten(Word term, NodeId anchor, std::vector<Element>& elements);
  [[nodiscard]] std::vector<Element> flattened(Word term);
  [[nodiscard]] std::optional<Fit> fit(Word value, const Frame& frame, NodeId owner, int slot,
                                       bool wants_layout = false);
  [[nodiscard]] bool fits_one_to_one(Word list, NodeId owner, std::span<const NodeId> children, const Frame& frame);
  void put_gap(const BorrowedGap& gap, const Frame& frame, const Shift& shift);
  void keep_terminator(Word term, const Frame& frame, NodeId node);
  [[nodiscard]] bool has_lost_its_brace(Word term, const Tree& tree, NodeId node);
  void put_like(Word term, const Frame& frame, NodeId node);
  void put_parts_like(Word term, const Frame& frame, NodeId node);
  void put_in_place_of(NodeId node, const Frame& frame, Word value, bool has_new_neighbours);
  void put_alone(const Element& element, const std::string& indentation, bool is_body);
  void put_element(const Element& element, const std::string& indentation);
  void put_text(std::string_view text);
  void put_label(NodeId node);
  void leave_directive_to_heading(NodeId block);
  std::size_t open_placement(Word term);
  void close_placement(std::size_t index);
  [[nodiscard]] Error misfit(Word term, std::string_view what) const;

  // lists.cpp
  [[nodiscard]] std::vector<Element> elements_for(Word list, const Layout& layout, const Frame& frame);
  [[nodiscard]] ListId rebuilt_list(const Fit& fit, const Frame& frame, NodeId owner, int slot);
  void put_slot(const Fit& fit, const Frame& frame, NodeId owner, int slot);
  void put_list(const Layout& layout, const Frame& frame, std::vector<Element> elements, bool needs_lone_comma = false);
  void put_sequence(const Element& sequence, const std::string& indentation);
  void put_body(std::vector<Element> statements, const std::string& indentation);
  [[nodiscard]] std::string_view indentation_unit();
  [[nodiscard]] Shift shift_for(const Tree& tree, std::string_view from, std::string to);

  // spell.cpp
  /// From the grammar alone, but for what it can keep of `node`.
  void spell(Word term, const Frame* frame, NodeId node);

  const Document& document_;
  const Tree& file_;
  const Language& language_;
  const Conventions& conventions_;
  Stack& stack_;
  Writer writer_;
  std::vector<Offset> new_statements_;
  std::vector<Placement> placements_;
  CommentLedger comments_;
  std::vector<NodePosition> models_;  // Of the nodes of the file that have comments and were rebuilt.
  std::string_view indentation_unit_;
  std::map<const Tree*, std::string_view> quoted_units_;  // The same for each quotation that has been printed.
  std::size_t steps_ = 0;
  bool is_file_ = false;  // A fragment need not hold the comments of the rest of the file.
};

/// The text of a string or a number.
[[nodiscard]] std::optional<std::string> plain_text(Word term);

}  // namespace pleach::internal::codemod

// Parses a text: tree-sitter builds a tree, and the language's repairs turn it into the one that the language's own
// parser would build. Parsing again after edits is incremental.
#pragma once

#include "codemod/syntax/arena.hpp"
#include "codemod/syntax/deadline.hpp"
#include "codemod/syntax/repairs.hpp"
#include "codemod/syntax/tree.hpp"

struct TSTree;

namespace pleach::internal::codemod {

/// The size of a source file is limited because its tree takes 30 to 200 times the memory of its text.
constexpr std::size_t max_source_size = std::size_t{64} << 20;

/// Says that the range `before` of the old text was replaced by the range `after` of the new text.
struct Edit {
  Range before;
  Range after;
};

/// Holds tree-sitter's tree of a text. The text must outlive the Parse, and only the creating thread may use it.
class Parse {
 public:
  // The constructors throw Error if the deadline passes or the text is too large.
  Parse(const Language& language, std::string_view text, const Deadline& deadline, std::size_t configuration = 0);
  /// Parses incrementally. The sorted `edits` turn the text of `earlier` into `text`, and `earlier` must outlive this
  /// Parse.
  Parse(const Parse& earlier, std::span<const Edit> edits, std::string_view text, const Deadline& deadline);

  /// Returns tree-sitter's measure of how much text did not parse, which is 0 if there is no error.
  [[nodiscard]] std::uint32_t error_cost() const;

  /// Returns the tree after the language's repairs. `nesting` is 0 for a file; see TreeEditor::nesting.
  [[nodiscard]] Tree tree(int nesting = 0) const;

  /// Like tree(), but may skip the children of any statement that touches none of the sorted `ranges`.
  [[nodiscard]] Tree tree_within(std::span<const Range> ranges) const;

 private:
  using Ranges = std::optional<std::span<const Range>>;

  Parse(const Parse& earlier, std::span<const Substitution> substitutions);

  void mask();
  void run(const TSTree* earlier);
  /// Parses incrementally from the tree of `earlier`, or from scratch if the edits make that pointless.
  void run_after(const Parse& earlier, std::span<const Edit> edits);
  [[nodiscard]] Tree unrepaired_tree(Ranges wanted) const;
  [[nodiscard]] Tree repaired_tree(Ranges wanted, int parses_left, int nesting) const;
  /// Each `#if` branch that the mask hid is a leaf of the tree. This parses the file again with such branches visible,
  /// and makes the nodes of each branch the children of its leaf.
  void read_other_configurations(TreeEditor& editor) const;

  const Language* language_;
  Mask text_;
  std::vector<Range> substituted_;
  Deadline deadline_;
  Arena arena_;
  const TSTree* tree_ = nullptr;
};

/// Parses `before + fragment + after`, for a fragment that the grammar misreads where it stands in the file. Copies the
/// fragment's node into the editor's tree at offset `at` and returns the copy. Returns no_node if the fragment has
/// errors or is not a single node.
[[nodiscard]] NodeId graft_fragment(TreeEditor& editor, std::string_view before, std::string_view fragment,
                                    std::string_view after, std::ptrdiff_t at);

}  // namespace pleach::internal::codemod

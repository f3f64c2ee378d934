// Reads a text: tree-sitter parses it, and the language's repairs make the result the tree that its own parser gives.
// Reading it again after edits takes little more than the time of what they touch.
#pragma once

#include "codemod/languages/repairs.hpp"
#include "codemod/syntax/arena.hpp"
#include "codemod/syntax/deadline.hpp"
#include "codemod/syntax/tree.hpp"

struct TSTree;

namespace pleach::internal::codemod {

/// A tree takes 30 to 200 times the memory of its text.
constexpr std::size_t max_source_size = std::size_t{64} << 20;

/// The text of `before` has given way to that of `after`.
struct Edit {
  Range before;
  Range after;
};

/// tree-sitter's own tree of a text, which must outlive it. It belongs to the thread that made it.
class Parse {
 public:
  // These throw Error when the deadline passes, or if the text is too large.
  Parse(const Language& language, std::string_view text, const Deadline& deadline, std::size_t configuration = 0);
  /// `edits` are sorted, and lead from the text of `earlier`, which must outlive this, to this one.
  Parse(const Parse& earlier, std::span<const Edit> edits, std::string_view text, const Deadline& deadline);

  /// Grows with the amount of text that did not parse. 0 if all did.
  [[nodiscard]] std::uint32_t error_cost() const;

  /// `nesting` is that of TreeEditor.
  [[nodiscard]] Tree tree(int nesting = 0) const;

  /// Likewise, but a statement that touches none of `ranges`, which are sorted, may lack its children.
  [[nodiscard]] Tree tree_within(std::span<const Range> ranges) const;

 private:
  using Ranges = std::optional<std::span<const Range>>;

  Parse(const Parse& earlier, std::span<const Substitution> substitutions);

  void mask();
  void run(const TSTree* earlier);
  void run_after(const Parse& earlier, std::span<const Edit> edits);
  [[nodiscard]] Tree unrepaired_tree(Ranges wanted) const;
  [[nodiscard]] Tree repaired_tree(Ranges wanted, int parses_left, int nesting) const;
  void read_other_configurations(TreeEditor& editor) const;

  const Language* language_;
  Mask text_;
  std::vector<Range> substituted_;
  Deadline deadline_;
  Arena arena_;
  const TSTree* tree_ = nullptr;
};

/// Parses a fragment that the grammar misreads in its place, between two texts in which it does not. Gives a copy of
/// its node that starts at `at`, or no_node if it is not one node or has errors.
[[nodiscard]] NodeId graft_fragment(TreeEditor& editor, std::string_view before, std::string_view fragment,
                                    std::string_view after, std::ptrdiff_t at);

}  // namespace pleach::internal::codemod

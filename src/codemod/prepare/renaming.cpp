#include "codemod/prepare/renaming.hpp"

#include "codemod/names/chains.hpp"

namespace pleach::internal::codemod {
namespace {

class Respeller {
 public:
  Respeller(std::span<const Renames::Change> changes, ResultWalker& walker)
      : changes_(changes), walker_(walker), document_(walker.document()), file_(document_.tree()) {}

  Word visit(Word term) {
    walker_.check_limits();
    const Origin origin = document_.origin_of(term);
    if (walker_.is_untouched(term) && changes_in(origin.node).empty()) return term;
    if (!document_.is(term, KindRow::is_leaf))
      return walker_.map_children(term, [&](Word child) { return visit(child); });
    return origin.tree == &file_ ? respelled(term, origin.node) : term;
  }

 private:
  [[nodiscard]] std::span<const Renames::Change> changes_in(NodeId node) const {
    const auto start = [](const Renames::Change& each) { return each.occurrence->range.begin; };
    return {std::ranges::lower_bound(changes_, file_[node].begin, {}, start),
            std::ranges::lower_bound(changes_, file_[node].end, {}, start)};
  }

  Word respelled(Word leaf, NodeId node) {
    // A rule may have changed the text, or made a member of the name.
    const Kind& kind = *document_.kind_of(leaf);
    if (as_string(slots_in(leaf)[0]) != file_.text_of(file_[node]) ||
        (&kind != &file_.kind(node) && !may_be_reference(kind)))
      return leaf;
    std::string text;
    Offset at = file_[node].begin;
    bool is_one_name = true;
    for (const auto& [occurrence, spelling] : changes_in(node)) {
      if (occurrence->node != node) continue;
      text.append(file_.text_of({std::exchange(at, occurrence->range.end), occurrence->range.begin})).append(spelling);
      is_one_name &= spelling.find(' ') == std::string::npos;
    }
    if (text.empty()) return leaf;
    const Word string = walker_.string(text.append(file_.text_of({at, file_[node].end})));
    return is_one_name ? walker_.with_children(leaf, {&string, 1})
                       : walker_.in_place_of(leaf, walker_.node("text", {string}));
  }

  std::span<const Renames::Change> changes_;
  ResultWalker& walker_;
  const Document& document_;
  const Tree& file_;
};

}  // namespace

Word with_renames(Word term, std::span<const Renames::Change> changes, ResultWalker& walker) {
  return changes.empty() ? term : Respeller(changes, walker).visit(term);
}

}  // namespace pleach::internal::codemod

#include "stratego/dynamic/left_side_index.hpp"

#include <algorithm>
#include <span>

namespace pleach::internal::stratego::dynamic {

/// Inserts one pattern into the index, and on the way finds the position in it that leaves the fewest other patterns as
/// candidates for an overlap.
class LeftSideIndex::Insertion {
 public:
  Insertion(std::size_t id, const TermNames& term_names, const Ids& all)
      : id_(id), term_names_(term_names), best_{&all}, best_count_(all.size()) {}

  /// Inserts the subpattern `node` at position `at`. `open_above` is the total length of the lists in `path_`.
  void insert(const Node& node, Position& at, std::size_t open_above) {
    if (node.kind == Kind::list) return insert_list(node.children, at, open_above);
    const bool is_literal = node.kind == Kind::integer || node.kind == Kind::real || node.kind == Kind::string;
    if (!is_literal && !term_names_.is_plain_constructor(node)) return at.open.push_back(id_);
    Branch& branch = enter(at, {node.kind, node.text, node.number, node.children.size()}, open_above);
    for (std::size_t i = 0; i < node.children.size(); ++i) insert(node[i], branch.arguments[i], open_above);
    path_.pop_back();
  }

  [[nodiscard]] Ids candidates() const {
    Ids found;
    for (const Ids* ids : best_) found.insert(found.end(), ids->begin(), ids->end());
    std::ranges::sort(found);
    return found;
  }

 private:
  /// Inserts a list pattern as nested pairs of head and tail. The last of `parts` is the list's tail.
  void insert_list(std::span<const Node> parts, Position& at, std::size_t open_above) {
    if (parts.size() == 1) return at.open.push_back(id_);
    Branch& branch = enter(at, {Kind::list, "", 0, 2}, open_above);
    insert(parts[0], branch.arguments[0], open_above);
    insert_list(parts.subspan(1), branch.arguments[1], open_above);
    path_.pop_back();
  }

  Branch& enter(Position& at, const Symbol& symbol, std::size_t& open_above) {
    Branch& branch = at.branches[symbol];
    branch.arguments.resize(std::get<std::size_t>(symbol));
    branch.patterns.push_back(id_);
    path_.push_back(&at.open);
    open_above += at.open.size();
    if (open_above + branch.patterns.size() < best_count_) {
      best_count_ = open_above + branch.patterns.size();
      best_ = path_;
      best_.push_back(&branch.patterns);
    }
    return branch;
  }

  std::size_t id_;
  const TermNames& term_names_;
  std::vector<const Ids*> path_;  // For each position above, the patterns that have no plain symbol there.
  std::vector<const Ids*> best_;
  std::size_t best_count_;
};

std::vector<std::size_t> LeftSideIndex::add(const Node& pattern, std::size_t id, const TermNames& term_names) {
  all_.push_back(id);
  Insertion insertion(id, term_names, all_);
  insertion.insert(pattern, root_, 0);
  return insertion.candidates();
}

}  // namespace pleach::internal::stratego::dynamic

#include "sdf/parse/forest.hpp"

#include <limits>

#include "support/diagnostic.hpp"

namespace pleach::internal::sdf {

void Forest::grow(std::size_t words) {
  constexpr std::size_t most = std::numeric_limits<std::uint32_t>::max();
  if (words / 2 > most) throw Error(error(Code::too_large, {}, "a parse tree may take 16 GB at most"));
  capacity_ = std::min(words, most);
  auto larger = std::make_unique_for_overwrite<std::uint32_t[]>(capacity_);
  if (words_) std::copy_n(words_.get() + 1, size_ - 1, larger.get() + 1);
  words_ = std::move(larger);
}

Forest Forest::copy() const {
  Forest result(2 * std::size_t{size_});
  std::copy_n(words_.get() + 1, size_ - 1, result.words_.get() + 1);
  result.size_ = size_;
  return result;
}

NodeId Forest::add_ambiguity(std::span<const NodeId> readings) {
  const NodeId node = add(Kind::ambiguity, 0, 0, extent(readings[0]), header_size + readings.size());
  word(node, link_word) = static_cast<std::uint32_t>(readings.size());
  for (std::size_t i = 0; i < readings.size(); ++i) set_child(node, i, readings[i]);
  return node;
}

std::vector<NodeId> Forest::children(NodeId node) const {
  std::vector<NodeId> all(child_count(node));
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = child(node, i);
  return all;
}

bool Forest::have_same_outline(NodeId one, NodeId other) const {
  if (word(one, 0) != word(other, 0)) return false;
  for (std::size_t i = 0; i < child_count(one); ++i) {
    const Extent mine = extent(child(one, i));
    const Extent theirs = extent(child(other, i));
    // Where an empty child stands within layout makes no difference.
    if (mine != theirs && !(mine.is_empty() && theirs.is_empty())) return false;
  }
  return true;
}

}  // namespace pleach::internal::sdf

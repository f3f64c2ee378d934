#include "codemod/job/candidates.hpp"

namespace pleach::internal::codemod {

void CandidateFinder::add_offsets(const RequiredText& word, Offsets& offsets) const {
  for (std::size_t at = word.find_in(tree_.text); at != std::string_view::npos; at = word.find_in(tree_.text, at + 1))
    offsets.push_back(static_cast<Offset>(at));
}

const CandidateFinder::Offsets& CandidateFinder::offsets_of(const RequiredText& word) {
  const auto [known, is_new] = offsets_.try_emplace(word);
  Offsets& offsets = known->second;
  if (!is_new) return offsets;
  add_offsets(word, offsets);
  if (!word.is_imported) return offsets;
  for (const Import& each : scopes_.get().imports()) {
    if (!each.name.empty() && each.name != word.text && each.path.back() == word.text)
      add_offsets({each.name}, offsets);
  }
  std::ranges::sort(offsets);
  return offsets;
}

std::vector<NodeId> CandidateFinder::nodes_for(const Rules::Lint& rule) {
  constexpr std::size_t max_words = 2;  // The longest come first, and further ones seldom rule out more.
  std::vector<const Offsets*> words;
  for (const RequiredText& word : rule.words) {
    if (!word.is_in_string && !word.is_qualifier && words.size() < max_words) words.push_back(&offsets_of(word));
  }
  std::vector<NodeId> found;
  for (NodeId id = 0; id < tree_.nodes.size();) {
    const Range range = tree_.range_of_leaf(id);
    const bool holds_words = std::ranges::all_of(words, [&](const Offsets* offsets) {
      const auto next = std::ranges::lower_bound(*offsets, range.begin);
      return next != offsets->end() && *next < range.end;
    });
    const bool has_kind =
        rule.kinds.empty() ? !tree_.kind(id).is(KindRow::is_token) : std::ranges::count(rule.kinds, tree_[id].kind) > 0;
    if (holds_words && has_kind) found.push_back(id);
    id = holds_words ? id + 1 : tree_[id].next;
  }
  return found;
}

}  // namespace pleach::internal::codemod

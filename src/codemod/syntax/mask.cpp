#include "codemod/syntax/mask.hpp"

#include <cstring>

#include "platform/text_search.hpp"

namespace pleach::internal::codemod {

std::size_t Mask::find(std::string_view part, std::size_t from) const {
  if (from >= text_.size()) return std::string_view::npos;
  return find_substring(text_, part, from);
}

void Mask::hide(const HiddenRange& hidden) {
  put(hidden.range.begin, "/*" + std::string(hidden.range.size() - min_hidden_size, ' ') + "*/");
  hidden_.push_back(hidden);
}

const HiddenRange* Mask::hidden_at(Offset offset) const {
  const auto found =
      std::ranges::lower_bound(hidden_, offset, {}, [](const HiddenRange& each) { return each.range.begin; });
  return found != hidden_.end() && found->range.begin == offset ? &*found : nullptr;
}

}  // namespace pleach::internal::codemod

#include "codemod/syntax/mask.hpp"

#include <cstring>

namespace pleach::internal::codemod {

std::size_t Mask::find(std::string_view part, std::size_t from) const {
  if (from >= text_.size()) return std::string_view::npos;
  const void* found = ::memmem(text_.data() + from, text_.size() - from, part.data(), part.size());
  return found == nullptr ? std::string_view::npos
                          : static_cast<std::size_t>(static_cast<const char*>(found) - text_.data());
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

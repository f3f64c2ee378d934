#include "platform/text_search.hpp"

#include <fnmatch.h>

#include <cstring>

namespace pleach::internal {

std::size_t find_substring(std::string_view text, std::string_view part, std::size_t from) {
  const auto* found =
      static_cast<const char*>(::memmem(text.data() + from, text.size() - from, part.data(), part.size()));
  return found != nullptr ? static_cast<std::size_t>(found - text.data()) : std::string_view::npos;
}

bool matches_wildcards(const std::string& pattern, const std::string& name) {
  return ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

}  // namespace pleach::internal

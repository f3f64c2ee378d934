#include "term/origins.hpp"

#include <limits>

#include "support/diagnostic.hpp"

namespace pleach::internal {

std::uint32_t Origins::add(const Source& file, std::uint32_t offset, std::uint32_t length) {
  if (size() == std::numeric_limits<std::uint32_t>::max()) {
    throw Error(error(Code::too_large, {file, offset, length}, "a context can hold {} origins at most", size()));
  }
  const auto [known, is_new] = numbers_.try_emplace(file.get(), static_cast<std::uint32_t>(files_.size()));
  if (is_new) {
    files_.push_back(file);
    text_bytes_ += file ? sizeof(*file) + file->text.size() : 0;
  }
  places_.push_back({known->second, offset, length});
  return size();
}

Span Origins::span_of(std::uint32_t origin) const {
  if (origin == 0) return {};
  const Place& place = places_[origin - 1];
  return {files_[place.file], place.offset, place.length};
}

}  // namespace pleach::internal

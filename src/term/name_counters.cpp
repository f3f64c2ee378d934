#include "term/name_counters.hpp"

#include <xxhash.h>

#include <algorithm>

namespace pleach::internal {
namespace {

/// Fresh names have numbers below this, so a string with a longer number cannot clash with one.
constexpr std::uint64_t beyond_last_number = 1'000'000'000'000'000'000;

std::size_t counter_of(std::string_view stem) { return XXH3_64bits(stem.data(), stem.size()) % NameCounters::size; }

}  // namespace

void NameCounters::note_numbered(std::string_view text) {
  std::uint64_t number = 0;
  for (std::uint64_t weight = 1; weight < beyond_last_number && !text.empty() && is_digit(text.back()); weight *= 10) {
    number += weight * static_cast<std::uint64_t>(text.back() - '0');
    text.remove_suffix(1);
  }
  if (!text.ends_with('_')) return;
  text.remove_suffix(1);
  std::uint64_t& next = next_[counter_of(text)];
  next = std::max(next, number + 1);
}

void NameCounters::merge(const NameCounters& other) {
  for (std::size_t i = 0; i < size; ++i) next_[i] = std::max(next_[i], other.next_[i]);
}

std::optional<std::uint64_t> NameCounters::unused_after(std::string_view stem) const {
  const std::uint64_t next = next_[counter_of(stem)];
  return next < beyond_last_number ? std::optional(next) : std::nullopt;
}

}  // namespace pleach::internal

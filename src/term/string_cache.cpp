#include "term/string_cache.hpp"

#include <cstring>

namespace pleach::internal {
namespace {

constexpr unsigned cache_bits = 12;
constexpr std::size_t longest_cached = 2 * sizeof(Word);
constexpr std::size_t made_before_caching = 128;

/// The front and the back of a string. They may overlap, and together they cover a string that can be cached.
struct Ends {
  Word front;
  Word back;

  bool operator==(const Ends&) const = default;
};

template <typename Chunk>
Ends ends_as(std::string_view bytes) {
  Chunk front = 0;
  Chunk back = 0;
  std::memcpy(&front, bytes.data(), sizeof front);
  std::memcpy(&back, bytes.data() + bytes.size() - sizeof back, sizeof back);
  return {front, back};
}

Ends ends_of(std::string_view bytes) {
  if (bytes.size() >= sizeof(std::uint64_t)) return ends_as<std::uint64_t>(bytes);
  if (bytes.size() >= sizeof(std::uint32_t)) return ends_as<std::uint32_t>(bytes);
  if (bytes.size() >= sizeof(std::uint16_t)) return ends_as<std::uint16_t>(bytes);
  return bytes.empty() ? Ends{} : ends_as<std::uint8_t>(bytes);
}

}  // namespace

StringCache::~StringCache() {
  for (const Word string : strings_) detail::drop(heap_.cells(), string);
}

[[gnu::flatten]] Word StringCache::make(std::string_view bytes) {
  if (bytes.size() > longest_cached) return make_string(heap_, bytes);
  if (strings_.empty()) {
    if (++uncached_ <= made_before_caching) return make_string(heap_, bytes);
    strings_.assign(std::size_t{1} << cache_bits, detail::integer(0));
  }
  constexpr Word multiplier = 0x9e3779b97f4a7c15;
  const Ends ends = ends_of(bytes);
  Word& cached = strings_[((ends.front + bytes.size()) * multiplier + ends.back) * multiplier >> (64 - cache_bits)];
  if (!detail::is_node(cached) || bytes_of(cached).size() != bytes.size() || ends_of(bytes_of(cached)) != ends) {
    detail::drop(heap_.cells(), std::exchange(cached, make_string(heap_, bytes)));
  }
  return detail::retain(cached);
}

}  // namespace pleach::internal

#include "term/string_cache.hpp"

#include <bit>
#include <cstring>

namespace pleach::internal {
namespace {

constexpr unsigned cache_bits = 12;
constexpr std::size_t longest_cached = 2 * sizeof(Word);
constexpr std::size_t made_before_caching = 128;

template <typename Chunk>
Word chunk_at(std::string_view bytes, std::size_t offset) {
  Chunk chunk = 0;
  std::memcpy(&chunk, bytes.data() + offset, sizeof chunk);
  return chunk;
}

/// Returns the word that a node has for 1 to 8 bytes on a little-endian machine. It reads parts that may overlap,
/// which is faster than a copy of a variable size.
Word word_of_bytes(std::string_view bytes) {
  if (bytes.size() >= sizeof(std::uint32_t)) {
    const std::size_t back = bytes.size() - sizeof(std::uint32_t);
    return chunk_at<std::uint32_t>(bytes, 0) | chunk_at<std::uint32_t>(bytes, back) << (8 * back);
  }
  const auto byte = [&](std::size_t at) { return chunk_at<std::uint8_t>(bytes, at) << (8 * at); };
  return byte(0) | byte(bytes.size() / 2) | byte(bytes.size() - 1);
}

}  // namespace

StringCache::~StringCache() {
  for (const Word string : strings_) detail::drop(heap_.cells(), string);
}

[[gnu::flatten]] Word StringCache::make(std::string_view bytes) {
  if (bytes.empty() || bytes.size() > longest_cached || std::endian::native != std::endian::little) {
    return make_string(heap_, bytes);
  }
  if (strings_.empty()) {
    if (++uncached_ <= made_before_caching) return make_string(heap_, bytes);
    strings_.assign(std::size_t{1} << cache_bits, detail::integer(0));
  }
  constexpr Word multiplier = 0x9e3779b97f4a7c15;
  const bool has_two_words = bytes.size() > sizeof(Word);
  const Word first = word_of_bytes(bytes.substr(0, sizeof(Word)));
  const Word second = has_two_words ? word_of_bytes(bytes.substr(sizeof(Word))) : 0;
  Word& cached = strings_[(first * multiplier + second) * multiplier >> (64 - cache_bits)];
  if (!detail::is_node(cached) || bytes_of(cached).size() != bytes.size() || detail::field(cached, 0) != first ||
      (has_two_words && detail::field(cached, 1) != second)) {
    detail::drop(heap_.cells(), std::exchange(cached, make_string(heap_, bytes)));
  }
  return detail::retain(cached);
}

}  // namespace pleach::internal

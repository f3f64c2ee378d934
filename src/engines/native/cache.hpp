// Compiled code, kept between runs under $XDG_CACHE_HOME/pleach. It holds code, never results.
//
// The cache may be missing, full, read-only, damaged or in use by other processes; at worst the code is compiled again.
// An entry is written atomically, ends in a checksum that covers its key, and is loaded only if no other user could
// have written it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace pleach::internal::native {

class CacheEntry {
 public:
  static constexpr std::size_t max_cache_bytes = std::size_t{256} << 20;

  CacheEntry(std::string_view compiler_identity, std::string_view source);

  /// The cached code, or nothing if the entry is missing, damaged or not trusted.
  [[nodiscard]] std::optional<std::string> load() const;

  /// Stores the code if it can, and evicts the least recently used entries beyond `max_cache_bytes`.
  void store(std::string_view code) const;

 private:
  [[nodiscard]] std::string checksum(std::string_view code) const;

  std::string key_;
  std::filesystem::path path_;  // The entry's file. Empty if the user has no cache folder.
};

}  // namespace pleach::internal::native

// What pleach keeps between runs under $XDG_CACHE_HOME/pleach: native code, profiles, and IR with the text of its
// sources. It holds no results.
//
// The cache may be missing, full, read-only, damaged or in use by other processes; at worst the work is done again.
// An entry is written atomically, ends in a checksum that covers its key, and is loaded only if no other user could
// have written it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "platform/private_files.hpp"

namespace pleach::internal {

class CacheEntry {
 public:
  static constexpr std::size_t max_cache_bytes = std::size_t{256} << 20;

  enum class Kind { native_code, ir, profile };

  /// `identity` must be all that the content depends on, apart from the build of pleach.
  CacheEntry(Kind kind, std::string_view identity);

  struct Content {
    std::string bytes;
    TrustedFile file;  // It starts with `bytes`.
  };

  /// The content, or nothing if the entry is missing, damaged or not trusted.
  [[nodiscard]] std::optional<Content> load() const;

  /// Stores the content if it can, and evicts the least recently used entries beyond `max_cache_bytes`.
  void store(std::string_view bytes) const;

  /// Makes the cache's folder if need be, and returns it. Returns nothing if the user has none that may be written.
  [[nodiscard]] std::optional<std::filesystem::path> writable_folder() const;

  /// Where another program may put the content, without a checksum. It must move a whole, private file there.
  [[nodiscard]] std::filesystem::path delivery_path() const;

  /// Removes the file at delivery_path() and returns its content, if there is a trusted one. Throws Error.
  [[nodiscard]] std::optional<std::string> take_delivery() const;

 private:
  [[nodiscard]] std::string checksum(std::string_view bytes) const;

  std::string key_;
  std::filesystem::path path_;  // The entry's file. Empty if the user has no cache folder.
};

}  // namespace pleach::internal

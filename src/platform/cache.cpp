#include "platform/cache.hpp"

#include <xxhash.h>

#include <algorithm>
#include <array>
#include <vector>

#include "platform/environment.hpp"
#include "platform/file.hpp"
#include "support/build_id.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t digest_size = 32;

/// A smaller file counts as this large, which bounds the number of files that eviction has to look at.
constexpr std::uintmax_t least_charged_bytes = 64 << 10;

/// The extensions of the files in the cache: one for each CacheEntry::Kind, and then that of a delivery.
constexpr std::array<std::string_view, 4> cache_extensions = {".so", ".ir", ".profile", ".new"};

std::string digest(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return formatted("{:016x}{:016x}", hash.high64, hash.low64);
}

/// Whether `file` is an entry, or a temporary file left from writing one. Eviction leaves all other files alone.
bool is_cache_file(const fs::path& file) {
  const std::string stem = file.stem();
  if (file.extension() == ".tmp") return stem.starts_with(".pleach-");
  return std::ranges::count(cache_extensions, file.extension().native()) > 0 && stem.size() == digest_size &&
         stem.find_first_not_of("0123456789abcdef") == std::string::npos;
}

void evict(const fs::path& folder) {
  std::vector<std::pair<fs::file_time_type, fs::directory_entry>> entries;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.is_regular_file() && is_cache_file(entry)) entries.emplace_back(entry.last_write_time(), entry);
  }
  std::ranges::sort(entries, std::greater());
  std::size_t total = 0;
  for (const auto& [time, entry] : entries) {
    total += std::max(entry.file_size(), least_charged_bytes);
    if (total > CacheEntry::max_cache_bytes) fs::remove(entry);
  }
}

}  // namespace

CacheEntry::CacheEntry(Kind kind, std::string_view identity)
    : key_(digest(build_id + digest(identity))), path_(user_folder("XDG_CACHE_HOME", ".cache")) {
  if (!path_.empty()) (path_ /= key_) += cache_extensions[static_cast<std::size_t>(kind)];
}

std::string CacheEntry::checksum(std::string_view bytes) const { return digest(key_ + digest(bytes)); }

std::optional<CacheEntry::Content> CacheEntry::load() const {
  TrustedFile file(path_);
  if (!file) return std::nullopt;
  try {
    std::string bytes = file.read();
    const std::size_t size = bytes.size() - std::min(bytes.size(), digest_size);
    if (bytes.substr(size) != checksum(std::string_view(bytes).substr(0, size))) return std::nullopt;
    file.touch();  // Eviction goes by the time of last use.
    bytes.resize(size);
    return Content{std::move(bytes), std::move(file)};
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::optional<fs::path> CacheEntry::writable_folder() const {
  const fs::path folder = path_.parent_path();
  std::error_code ignored;
  fs::create_directories(folder.parent_path(), ignored);
  return !path_.empty() && ensure_own_folder(folder) ? std::optional(folder) : std::nullopt;
}

void CacheEntry::store(std::string_view bytes) const {
  const std::optional<fs::path> folder = writable_folder();
  if (!folder) return;
  try {
    // Otherwise write_file() would keep the mode of an untrusted file, or follow a link.
    const bool is_new = !TrustedFile(path_);
    if (is_new) fs::remove(path_);
    write_file(path_, std::string(bytes) + checksum(bytes), 0600);
    if (is_new || bytes.size() > least_charged_bytes) evict(*folder);
  } catch (const Error&) {
    // Failing to store an entry is harmless: the next run does the work again.
  } catch (const fs::filesystem_error&) {
    // Likewise. It happens, for example, when two processes evict the same file.
  }
}

fs::path CacheEntry::delivery_path() const {
  return path_.empty() ? path_ : fs::path(path_).replace_extension(cache_extensions.back());
}

std::optional<std::string> CacheEntry::take_delivery() const {
  const TrustedFile file(delivery_path());
  if (!file) return std::nullopt;
  std::error_code ignored;
  fs::remove(delivery_path(), ignored);
  return file.read();
}

}  // namespace pleach::internal

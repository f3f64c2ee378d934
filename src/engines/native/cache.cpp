#include "engines/native/cache.hpp"

#include <xxhash.h>

#include <algorithm>
#include <vector>

#include "platform/environment.hpp"
#include "platform/file.hpp"
#include "platform/private_files.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal::native {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t digest_size = 32;

std::string digest(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return formatted("{:016x}{:016x}", hash.high64, hash.low64);
}

/// Whether `file` is cached code, or a temporary file left from writing some. Eviction leaves all other files alone.
bool is_cache_file(const fs::path& file) {
  const std::string stem = file.stem();
  if (file.extension() == ".tmp") return stem.starts_with(".pleach-");
  return file.extension() == ".so" && stem.size() == digest_size &&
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
    total += entry.file_size();
    if (total > CacheEntry::max_cache_bytes) fs::remove(entry);
  }
}

}  // namespace

CacheEntry::CacheEntry(std::string_view compiler_identity, std::string_view source)
    : key_(digest(digest(compiler_identity) + digest(source))), path_(user_folder("XDG_CACHE_HOME", ".cache")) {
  if (!path_.empty()) path_ /= key_ + ".so";
}

std::string CacheEntry::checksum(std::string_view code) const { return digest(key_ + digest(code)); }

std::optional<std::string> CacheEntry::load() const {
  const TrustedFile file(path_);
  if (!file) return std::nullopt;
  try {
    std::string code = file.read();
    const std::size_t size = code.size() - std::min(code.size(), digest_size);
    if (code.substr(size) != checksum(std::string_view(code).substr(0, size))) return std::nullopt;
    file.touch();  // Eviction goes by the time of last use.
    code.resize(size);
    return code;
  } catch (const Error&) {
    return std::nullopt;
  }
}

void CacheEntry::store(std::string_view code) const {
  if (path_.empty()) return;
  try {
    const fs::path folder = path_.parent_path();
    fs::create_directories(folder.parent_path());
    if (!ensure_own_folder(folder)) return;
    // Any file at this path was rejected by load(). Remove it, or write_file() would keep its mode or follow its link.
    fs::remove(path_);
    write_file(path_, std::string(code) + checksum(code), 0600);
    evict(folder);
  } catch (const Error&) {
    // Failing to cache the code is harmless: the next run compiles it again.
  } catch (const fs::filesystem_error&) {
    // Failing to cache the code is harmless. It happens, for example, when two processes evict the same file.
  }
}

}  // namespace pleach::internal::native

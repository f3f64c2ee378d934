#include "engines/native/cache.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <vector>

#include "platform/environment.hpp"
#include "platform/file.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal::native {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t digest_size = 32;

std::string digest(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return formatted("{:016x}{:016x}", hash.high64, hash.low64);
}

/// An entry, or one that was never finished. Whatever else is in the folder is not ours to remove.
bool is_ours(const fs::path& file) {
  const std::string stem = file.stem();
  if (file.extension() == ".tmp") return stem.starts_with(".pleach-");
  return file.extension() == ".so" && stem.size() == digest_size &&
         stem.find_first_not_of("0123456789abcdef") == std::string::npos;
}

void evict(const fs::path& folder) {
  std::vector<std::pair<fs::file_time_type, fs::directory_entry>> entries;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.is_regular_file() && is_ours(entry)) entries.emplace_back(entry.last_write_time(), entry);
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
  const Descriptor file(::open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK));
  struct stat status {};
  if (!file || ::fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  if (status.st_uid != ::geteuid() || (status.st_mode & (S_IWGRP | S_IWOTH)) != 0) return std::nullopt;
  try {
    std::string code = read_all(file.get(), path_.string());
    const std::size_t size = code.size() - std::min(code.size(), digest_size);
    if (code.substr(size) != checksum(std::string_view(code).substr(0, size))) return std::nullopt;
    ::futimens(file.get(), nullptr);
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
    ::mkdir(folder.c_str(), 0700);
    if (struct stat status{}; ::stat(folder.c_str(), &status) != 0 || status.st_uid != ::geteuid()) return;
    // Whatever is there was not believed, and must pass on neither its mode nor a link's target.
    fs::remove(path_);
    write_file(path_, std::string(code) + checksum(code), 0600);
    evict(folder);
  } catch (const Error&) {
    // The next run compiles again.
  } catch (const fs::filesystem_error&) {
    // Likewise; or another process is evicting too.
  }
}

}  // namespace pleach::internal::native

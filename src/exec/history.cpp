#include "exec/history.hpp"

namespace pleach::internal::exec {

History::History(const ir::Module& module, std::uint64_t fingerprint)
    : profile(module), entry_(CacheEntry::Kind::profile, std::to_string(fingerprint)) {
  const std::optional<CacheEntry::Content> stored = entry_.load();
  if (!stored) return;
  std::uint64_t milliseconds = 0;
  Archive(stored->bytes)(profile, milliseconds, is_representative, fruitless_compilers, compiled_size);
  vm_milliseconds = milliseconds;
}

void History::save() const {
  Archive archive;
  archive(profile, vm_milliseconds.load(), is_representative, fruitless_compilers, compiled_size);
  entry_.store(archive.written());
}

}  // namespace pleach::internal::exec

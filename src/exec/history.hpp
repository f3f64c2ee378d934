// What runs of a program have shown, kept in the cache so that short runs add up.
#pragma once

#include <atomic>

#include "ir/profile.hpp"
#include "platform/cache.hpp"

namespace pleach::internal::exec {

class History {
 public:
  /// Reads what is in the cache for the module with this fingerprint. `module` must outlive the history.
  History(const ir::Module& module, std::uint64_t fingerprint);

  void save() const;

  ir::Profile profile;
  std::atomic<std::uint64_t> vm_milliseconds = 0;  // The time on the VM since a compiler was last started.
  bool is_representative = false;                  // The profile covers enough time to have earned a compilation.

  // How many compilers have been left behind since the code in the cache last changed, and its size then.
  unsigned fruitless_compilers = 0;
  std::size_t compiled_size = 0;

 private:
  CacheEntry entry_;
};

}  // namespace pleach::internal::exec

// A module's machine code: found in the cache, or compiled while the program runs or after it has ended; then loaded.
//
// The code may cover only a part of the module, and later be replaced by code for a larger part. The earlier code stays
// loaded, since it may still be running.
#pragma once

#include <list>
#include <optional>
#include <pleach/detail/module.hpp>

#include "engines/native/compiler.hpp"
#include "ir/hot_code.hpp"
#include "platform/cache.hpp"
#include "platform/shared_library.hpp"

namespace pleach::internal::native {

class NativeCode {
 public:
  /// Loads the code of the module with this fingerprint if it is in the cache, and does not start the compiler. Throws
  /// Error if there is no compiler.
  explicit NativeCode(std::uint64_t fingerprint);

  /// Returns the code that was loaded last, or null.
  [[nodiscard]] const detail::Module* module() const { return module_; }

  /// Starts the compiler, and stops one that is still running. Throws Error.
  void start(const ir::Selection& code, Effort effort);
  void stop() { compilation_.reset(); }
  [[nodiscard]] bool is_compiling() const { return compilation_.has_value(); }

  /// Checks on the compiler without blocking. If it has finished, stores and loads the code, and returns true. Throws
  /// Error if it has failed.
  bool collect();

  /// Starts a compiler that outlives this process, and whose code the next one finds in the cache. It delivers code for
  /// each of `efforts` in turn. Returns false if another is still running, or there is no cache. Throws Error.
  bool leave_behind(const ir::Selection& code, const std::vector<Effort>& efforts);

  /// Whether a compiler that an earlier process has left behind is working on this module.
  [[nodiscard]] bool is_left_behind() const;

  /// Loads any code that such a compiler has delivered, and returns whether the compiler has ended.
  bool collect_left_behind();

 private:
  /// Loads the delivered code, and before it the stored code if `with_stored` is set.
  void load_from_cache(bool with_stored);

  /// Loads newly compiled code and stores it, unless larger code is loaded already. Throws Error if it is no code for
  /// this module.
  void install(std::string_view image);

  /// Loads a library, and uses it if it has at least as much code as the last. Throws like install().
  bool load(std::string_view image, const TrustedFile* file);

  CompilerCommand command_;
  std::uint64_t fingerprint_;
  CacheEntry entry_;
  std::optional<Compilation> compilation_;
  std::list<SharedLibrary> libraries_;
  const detail::Module* module_ = nullptr;
};

}  // namespace pleach::internal::native

// A module's machine code: found in the cache, or compiled in the background; then loaded and run.
#pragma once

#include <optional>
#include <pleach/detail/module.hpp>

#include "engines/native/cache.hpp"
#include "engines/native/compiler.hpp"
#include "ir/ir.hpp"
#include "platform/shared_library.hpp"
#include "runtime/context.hpp"

namespace pleach::internal::native {

class NativeCode {
 public:
  /// Loads the code if it is in the cache, and does not start the compiler. Throws Error if there is no compiler.
  explicit NativeCode(const ir::Module& module);

  /// Returns the loaded code, or null until it is loaded.
  [[nodiscard]] const detail::Module* module() const { return module_; }

  /// Drives the compilation without blocking. The first call starts the compiler. The call that finds it finished loads
  /// the code and stores it in the cache. Throws Error.
  void advance();

 private:
  void load(std::string_view code);

  CompilerCommand command_;
  std::vector<std::string> sources_;
  CacheEntry entry_;
  std::optional<Compilation> compilation_;
  std::optional<SharedLibrary> library_;
  const detail::Module* module_ = nullptr;
};

class NativeEngine final : public Engine {
 public:
  /// Throws Error if `module` was made for another program than the context's.
  NativeEngine(const detail::Module& module, Context& context);

  Word apply(SymbolId symbol, const Word* arguments) override { return module_.apply(context_, symbol, arguments); }

 private:
  const detail::Module& module_;
  Context& context_;
};

}  // namespace pleach::internal::native

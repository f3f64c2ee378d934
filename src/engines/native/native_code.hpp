// A module's machine code: found in the cache, or compiled in the background; then loaded and run.
#pragma once

#include <memory>

#include "engines/native/cache.hpp"
#include "engines/native/compiler.hpp"
#include "ir/ir.hpp"
#include "platform/file.hpp"
#include "runtime/context.hpp"

namespace pleach::internal::native {

class NativeCode {
 public:
  /// Looks in the cache, and starts nothing. Throws Error if there is no compiler.
  explicit NativeCode(const ir::Module& module);

  /// Null until the code is loaded.
  [[nodiscard]] const detail::Module* module() const { return module_; }

  /// Starts the compiler, or sees whether it has finished and then loads the code. Throws Error.
  void advance();

 private:
  struct Unload {
    void operator()(void* library) const;
  };

  void load(std::string_view code);

  CompilerCommand command_;
  std::vector<std::string> sources_;
  CacheEntry entry_;
  std::optional<Compilation> compilation_;
  Descriptor image_;  // Open while loaded: the loader tells libraries apart by the path that holds its number.
  std::unique_ptr<void, Unload> library_;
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

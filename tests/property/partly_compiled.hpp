// Native code for a random part of a module, so that control crosses between the engines in every possible way.
#pragma once

#include <random>

#include "engines/native/compiler.hpp"
#include "engines/native/emit.hpp"
#include "exec/compiled_program.hpp"
#include "ir/archive.hpp"
#include "platform/shared_library.hpp"

namespace pleach::internal::test {

class PartlyCompiled {
 public:
  PartlyCompiled(const ir::Module& module, unsigned seed)
      : library_(image_of(module, seed), native::module_symbol), relies_on_sorts_(module.relies_on_sorts()) {}

  [[nodiscard]] exec::LinkedCode linked() const {
    const auto* code = static_cast<const detail::Module*>(library_.address());
    return {relies_on_sorts_ ? nullptr : code, relies_on_sorts_ ? code : nullptr};
  }

 private:
  static std::string image_of(const ir::Module& module, unsigned seed) {
    std::mt19937 random(seed);
    ir::Selection selection(module);
    for (const ir::FunctionId id : module.functions.ids()) {
      if (random() % 4 == 0) continue;
      for (const ir::BlockId block : module.functions[id].blocks.ids()) {
        if (block == ir::entry_block || random() % 6 != 0) selection.add(id, block);
      }
    }
    return native::Compilation(native::CompilerCommand::find(native::Product::loadable),
                               native::emit_loadable(selection, ir::fingerprint_of(module), true), native::Effort::low)
        .wait([] {});
  }

  SharedLibrary library_;
  bool relies_on_sorts_;
};

/// Returns the module that a later run would read from the cache.
inline ir::Module through_archive(const ir::Module& module) {
  Archive writer;
  writer(module);
  ir::Module copy;
  Archive reader(writer.written());
  reader(copy);
  return copy;
}

}  // namespace pleach::internal::test

// A module as C++ that includes only the prelude.
#pragma once

#include <string>

#include "ir/compile.hpp"

namespace pleach::native {

constexpr const char* module_symbol = "pleach_module";

/// For a shared object that exports `module_symbol`. It quotes no source text, so editing a comment
/// does not change it.
[[nodiscard]] std::string emit_loadable(const ir::Module& module);

/// What a standalone executable needs to make the same Program again when it starts.
struct Provenance {
  std::vector<Source> sources;  // The main file first.
  ir::Passes passes;
  bool by_specificity = false;
  std::string main_strategy = {};
  std::vector<std::string> include_folders = {};
};

/// For an executable, with each rule quoted above its code.
[[nodiscard]] std::string emit_standalone(const ir::Module& module, const Provenance& provenance);

}  // namespace pleach::native

// Writes an IR module as C++ that includes only the prelude.
#pragma once

#include <string>

#include "ir/compile.hpp"
#include "ir/hot_code.hpp"

namespace pleach::internal::native {

constexpr const char* module_symbol = "pleach_module";

/// Returns the C++ files of a shared object that exports `module_symbol`. `fingerprint` is that of the whole module.
[[nodiscard]] std::vector<std::string> emit_loadable(const ir::Selection& code, std::uint64_t fingerprint,
                                                     bool is_one_file);

/// What a standalone executable needs to make the same Program again when it starts.
struct Provenance {
  std::vector<Source> sources;  // The main file first.
  ir::Passes passes;
  bool by_specificity = false;
  std::string main_strategy = {};
  std::vector<std::string> include_folders = {};
  std::string grammar = {};
  std::string start_sort = {};
};

/// Returns the C++ files of an executable, with each rule quoted above its code. `sorted`, if not null, is the same
/// program compiled to rely on sorts.
[[nodiscard]] std::vector<std::string> emit_standalone(const ir::Selection& general, const ir::Selection* sorted,
                                                       const Provenance& provenance, bool is_one_file);

}  // namespace pleach::internal::native

// Finds and parses the modules of a program.
#pragma once

#include <set>
#include <vector>

#include "runtime/program.hpp"
#include "stratego/program_files.hpp"
#include "stratego/syntax/tree.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal::stratego {

/// The largest size of a module's file, in bytes. The front end recurses over a module, so on_large_stack() sizes its
/// stack by this limit.
constexpr std::size_t max_module_size = std::size_t{16} << 20;

struct LibraryModule {
  /// An outline (library_outline.hpp). An imported module under `pleach/` is parsed in full, so that a caller may edit
  /// it.
  syntax::Module module;
  bool is_imported = false;
};

struct Modules {
  std::vector<syntax::Module> own;  // The user's modules, the main one first.
  std::vector<LibraryModule> library;
  /// False if a module is missing, or if nothing can be said of the text that a syntax error has cost.
  bool is_complete = true;
  std::set<std::string, std::less<>> maybe_defined = {};  // The names that skipped text may define.

  /// If the main file is one of the library's, the index of that module. `own` then holds one empty module.
  std::optional<std::size_t> main_in_library = {};

  Grammars grammars = {};

  /// What the imports from `pp/` have asked for. See grammars/imports.hpp.
  struct Printers {
    std::vector<Source> modules;
    std::vector<std::string> language_names;
  };
  Printers printers = {};

  /// Whether `name` may be defined in what was lost, so that it should not be reported as undefined.
  [[nodiscard]] bool may_define(std::string_view name) const;
};

/// Whether `node` holds a `|[ ... ]|` that no language has read yet.
[[nodiscard]] bool has_quotation(const syntax::Node& node);

/// Parses one file. Throws Error if it is too large.
[[nodiscard]] syntax::Module parse_file(const Source& source, Diagnostics& diagnostics);

/// Parses the main module and the modules that it imports, and outlines the library. Reports syntax errors and missing
/// modules. Throws Error if a file cannot be read.
[[nodiscard]] Modules load_modules(ProgramFiles& files, Diagnostics& diagnostics);

/// Like load_modules(), but if the main file has the text of one of the library's, it stands for that module.
[[nodiscard]] Modules load_modules_or_library(ProgramFiles& files, Diagnostics& diagnostics);

}  // namespace pleach::internal::stratego

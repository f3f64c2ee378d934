// Finds and parses the modules of a program.
#pragma once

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
  /// False if a module was missing or had syntax errors. Undefined names are then not reported, since they may be
  /// defined in what was lost.
  bool is_complete = true;

  Grammars grammars = {};

  /// What the imports from `pp/` have asked for. See grammars/imports.hpp.
  struct Printers {
    std::vector<Source> modules;
    std::vector<std::string> language_names;
  };
  Printers printers = {};
};

/// Whether `node` holds a `|[ ... ]|` that no language has read yet.
[[nodiscard]] bool has_quotation(const syntax::Node& node);

/// Parses one file. Throws Error if it is too large.
[[nodiscard]] syntax::Module parse_file(const Source& source, Diagnostics& diagnostics);

/// Parses the main module and the modules that it imports, and outlines the library. Reports syntax errors and missing
/// modules. Throws Error if a file cannot be read.
[[nodiscard]] Modules load_modules(ProgramFiles& files, Diagnostics& diagnostics);

}  // namespace pleach::internal::stratego

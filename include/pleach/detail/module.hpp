// What compiled code exports, and how it calls the VM for the code that was not compiled.
#pragma once

#include "prelude.hpp"

// Marks a function that another file of the same program calls.
#define PLEACH_HIDDEN [[gnu::visibility("hidden")]]

// Marks a symbol that pleach looks up in a loaded module, so that it is visible whatever the compiler's flags.
#define PLEACH_EXPORTED [[gnu::visibility("default")]]

namespace pleach::detail {

/// What a compiled program exports.
struct Module {
  Word fingerprint;  // Identifies the numbering of symbols and ground terms that the code was compiled for.
  Word (*apply)(Machine&, Half symbol, const Word* arguments);
};

/// A source file that a standalone executable carries.
struct EmbeddedFile {
  const char* path;
  const char* text;
  Word size;
};

struct Standalone {
  const Module* module;
  const EmbeddedFile* files;  // The main file first.
  Half file_count;
  Half disabled_passes;
  bool by_specificity;
  const char* main_strategy = nullptr;           // Null for a rewrite system.
  const char* const* include_folders = nullptr;  // Ends with null.
  const Module* sorted_module = nullptr;         // Code that relies on sorts, to be tried first.
};

extern "C" int pleach_standalone_main(int argc, char** argv, const Standalone* program);

}  // namespace pleach::detail

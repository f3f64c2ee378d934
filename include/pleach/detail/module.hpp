// What compiled code exports, and how it calls the VM for the code that was not compiled.
#pragma once

#include "prelude.hpp"

// Marks a function that another file of the same program calls.
#define PLEACH_HIDDEN [[gnu::visibility("hidden")]]

// Marks a symbol that pleach looks up in a loaded module, so that it is visible whatever the compiler's flags.
#define PLEACH_EXPORTED [[gnu::visibility("default")]]

namespace pleach::detail {

/// The most arguments that the VM passes to compiled code one by one. It passes more as an array.
constexpr Half max_direct_arity = 8;

/// A compiled function that the VM may call.
struct Export {
  Half function;
  Word code;           // Its address. It takes the machine, then up to max_direct_arity arguments, or else one array.
  const char* blocks;  // For each block, `1` if it is compiled and otherwise `0`. Null if the whole module is.
};

/// What a compiled program exports.
struct Module {
  Word fingerprint;       // Identifies the IR that the code was compiled from.
  const Export* exports;  // Ends with an entry whose `code` is 0.
  Word size;              // How much of the IR is compiled, in blocks and instructions.
  bool is_whole;          // Nothing is left to the VM.
};

/// Has the VM finish a call of `function`, from the start of `block`. `values` are the variables that it needs there.
template <typename... Words>
[[gnu::noinline, gnu::cold]] Word interpret(Machine& m, Half function, Half block, Words... values) {
  const Word all[] = {values..., no_term};
  return m.interpret(m, function, block, all);
}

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
  const char* grammar = "";                      // The path of one of the files, if a Stratego program has a grammar.
  const char* start_sort = "";
};

extern "C" int pleach_standalone_main(int argc, char** argv, const Standalone* program);

}  // namespace pleach::detail

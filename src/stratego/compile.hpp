// From the files of a Stratego program to the IR.
#pragma once

#include "ir/compile.hpp"
#include "stratego/modules.hpp"

namespace pleach::stratego {

[[nodiscard]] inline bool is_stratego_file(std::string_view path) {
  return path.ends_with(".str") || path.ends_with(".str2");
}

struct CompileSettings {
  std::string main = "main";
  ir::Passes passes = {};
  bool counts_steps = false;
};

struct Compiled {
  ir::Module module;
  SymbolId main;
  std::vector<Source> sources;  // The main module first. The library is not among them.
};

// These report each mistake, and then throw Rejected. They throw Error if they cannot go on.

[[nodiscard]] Compiled compile(Location location, const CompileSettings& settings, Diagnostics& diagnostics);
void check(Location location, Diagnostics& diagnostics);
void check_syntax(const std::string& path, Diagnostics& diagnostics);

}  // namespace pleach::stratego

// From the files of a Stratego program to the IR.
#pragma once

#include "ir/compile.hpp"
#include "stratego/core/core.hpp"
#include "stratego/modules.hpp"

namespace pleach::internal::stratego {

[[nodiscard]] inline bool is_stratego_file(std::string_view path) {
  return has_extension(path, ".str") || has_extension(path, ".str2");
}

struct CompileSettings {
  std::vector<std::string> entries = {"main"};  // If empty, all of its own strategies that have no parameters.
  ir::Passes passes = {};
  bool counts_steps = false;
  std::vector<std::string> externals = {};  // The primitive `call_external` gets an index into these.

  /// A rule's result gets the origin of its redex, if it has none. Importing `pleach/origins` asks for this too.
  bool keeps_origins = false;

  /// May change the modules once they are parsed, before any name is resolved.
  std::function<void(Modules&, Diagnostics&)> prepare = {};

  trace::Detail detail = trace::Detail::nothing;

  /// Is shown the program once its names are resolved.
  std::function<void(const core::Unit&)> inspect = {};
};

struct Compiled {
  ir::Module module;
  std::vector<Source> sources;  // The main module first. The library is not among them.
};

/// By which the runtime calls a strategy, if it is an entry.
[[nodiscard]] std::optional<SymbolId> entry_symbol(const Program& program, std::string_view strategy);

/// The front end recurses over programs, and a list that fills a whole module is as deep as it is long.
void on_large_stack(const std::function<void()>& work);

// These run on that stack. They report each mistake, and then throw Rejected. They throw Error if they cannot go on.

[[nodiscard]] Compiled compile(Location location, const CompileSettings& settings, Diagnostics& diagnostics);
void check(Location location, Diagnostics& diagnostics);
void check_syntax(const std::string& path, Diagnostics& diagnostics);

}  // namespace pleach::internal::stratego

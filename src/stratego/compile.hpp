// The Stratego front end, from a program's files to the IR. It loads the modules (syntax/), adds what comes from SDF3
// (grammars/), checks types (names/ and types/), lifts dynamic rules (dynamic/), resolves names (resolve/), analyses
// bindings (core/) and generates the IR (lower/).
#pragma once

#include "ir/compile.hpp"
#include "stratego/core/core.hpp"
#include "stratego/modules.hpp"
#include "support/name_index.hpp"

namespace pleach::internal::stratego {

[[nodiscard]] inline bool is_stratego_file(std::string_view path) {
  return has_extension(path, ".str") || has_extension(path, ".str2");
}

struct CompileSettings {
  /// The strategies that can be run. If empty, they are all of the program's own strategies without parameters.
  std::vector<std::string> entries = {"main"};
  ir::Passes passes = {};
  bool counts_steps = false;
  /// The `external` strategies that the embedding program supplies. The primitive `call_external` takes an index into
  /// this list.
  std::vector<std::string> externals = {};

  /// Whether a rule's result that has no origin inherits the origin of the term that the rule rewrote. Importing
  /// `pleach/origins` also turns this on.
  bool keeps_origins = false;

  /// A hook that may change the parsed modules before names are resolved. `entries` is read after it has run.
  std::function<void(Modules&, Diagnostics&)> prepare = {};

  trace::Detail detail = trace::Detail::nothing;

  /// A hook that sees the program after names are resolved and bindings analysed.
  std::function<void(const core::Unit&)> inspect = {};
};

struct Compiled {
  ir::Module module;
  std::vector<Source> sources;  // The program's files, the main module first, without the library.
  Survey survey = {};           // How they were found.
};

/// Returns the symbol by which the runtime calls a strategy, or nothing if it was not in CompileSettings::entries.
[[nodiscard]] std::optional<SymbolId> entry_symbol(const Program& program, std::string_view strategy);

/// Runs `work` on a stack that is large enough for the front end. The front end recurses over the program, and once for
/// each element of a list literal.
void on_large_stack(const std::function<void()>& work);

// compile(), check() and check_syntax() call on_large_stack() themselves. They report all errors in the program and
// then throw Rejected, or throw Error for one that prevents further checking.

[[nodiscard]] Compiled compile(Location location, const CompileSettings& settings, Diagnostics& diagnostics);
void check_syntax(const std::string& path, Diagnostics& diagnostics);

/// Reports what compile() would, and also the warnings. `prepare` is as in CompileSettings.
void check(Location location, Diagnostics& diagnostics,
           const std::function<void(Modules&, Diagnostics&)>& prepare = {});

/// Returns the names of a program, however broken it is. The index is empty if its main file cannot be read.
[[nodiscard]] NameIndex index_names(Location location);

}  // namespace pleach::internal::stratego

// Attribute grammars in UUAG's language, compiled to C++.
//
//   load → declare → resolve rules → supply rules → order cells → check cycles → schedule → emit
//
// On a bad grammar, each function here either throws Error, or reports to `diagnostics` and throws Rejected.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "ag/options.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal::ag {

[[nodiscard]] inline bool is_grammar_file(std::string_view path) {
  return has_extension(path, ".ag") || has_extension(path, ".lag");
}

/// Checks a grammar without generating code. Every nonterminal counts as an entry point, and a missing rule is only a
/// warning.
void check(const std::string& path, const Options& options, Diagnostics& diagnostics);

/// The same for a text that is already read. `unsaved` are read in place of the files on disk.
void check(const Source& main, const Options& options, const std::vector<Source>& unsaved, Diagnostics& diagnostics);

struct Header {
  std::string text;
  std::vector<std::string> sources;  // Every file that was read.
};

/// Compiles the grammar at `path` to a C++ header. `output` is the header's path, for its #line directives.
[[nodiscard]] Header compile(const std::string& path, const std::string& output, const Options& options,
                             Diagnostics& diagnostics);

// The two functions below help to debug a grammar, so they accept one that has cycles.

/// Returns the implicit rules that the compiler added, such as copy rules, as SEM declarations.
[[nodiscard]] std::string list_supplied_rules(const std::string& path, const Options& options,
                                              Diagnostics& diagnostics);

/// Returns the dependency graph of one production, in Graphviz format. `production` is a name such as `Tree.Node`.
[[nodiscard]] std::string draw_production(const std::string& path, std::string_view production, const Options& options,
                                          Diagnostics& diagnostics);

}  // namespace pleach::internal::ag

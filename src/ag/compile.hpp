// Attribute grammars in UUAG's language, compiled to C++.
//
//   load → declare → resolve rules → supply rules → order cells → check cycles → schedule → emit
//
// Every function here throws Error, or reports to `diagnostics` and throws Rejected.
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

/// Takes every nonterminal for an entry point, and a missing rule for a warning.
void check(const std::string& path, const Options& options, Diagnostics& diagnostics);

struct Header {
  std::string text;
  std::vector<std::string> sources;  // Every file that was read.
};

/// `output` is the path by which the C++ compiler will know the header.
[[nodiscard]] Header compile(const std::string& path, const std::string& output, const Options& options,
                             Diagnostics& diagnostics);

// These two explain a grammar, so they take one that has cycles.

/// The rules that the compiler supplied, as SEM declarations.
[[nodiscard]] std::string list_supplied_rules(const std::string& path, const Options& options,
                                              Diagnostics& diagnostics);

/// The dependencies in a production, named as `Tree.Node`, for Graphviz.
[[nodiscard]] std::string draw_production(const std::string& path, std::string_view production, const Options& options,
                                          Diagnostics& diagnostics);

}  // namespace pleach::internal::ag

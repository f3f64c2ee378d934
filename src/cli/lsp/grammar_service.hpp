// Serves the language of `--grammar`: its syntax errors, and its formatting.
#pragma once

#include "cli/lsp/report.hpp"
#include "sdf/language.hpp"

namespace pleach::internal::lsp {

class GrammarService {
 public:
  GrammarService(const Settings& settings, const Documents& documents) : settings_(settings), documents_(documents) {}

  /// Loads the grammar, unless it is loaded and none of its files has changed. Returns whether it has done so.
  bool update();

  // Call update() before these two.

  [[nodiscard]] Report check(const Source& source) const;
  /// Throws Error.
  [[nodiscard]] std::string format(const Source& source) const;

 private:
  /// What was at a path: an open text, or else a version of a file, or neither.
  using Stamp = std::pair<Source, std::optional<file_system::Version>>;

  [[nodiscard]] Stamp stamp_of(const std::string& path) const;
  void with_limits(const std::function<void(const sdf::Limits&)>& work) const;

  const Settings& settings_;
  const Documents& documents_;
  std::map<std::string, Stamp> stamps_;  // For each path at which a module was looked for.
  sdf::Language::Ptr language_;          // Null if there are `mistakes_`.
  std::vector<Diagnostic> mistakes_;
};

}  // namespace pleach::internal::lsp

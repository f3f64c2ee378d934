// Serves `--rules`: the findings of lint rules in source files, and their fixes.
//
// The rules are read as they are saved, since running a half-typed rule would only make findings flicker.
#pragma once

#include "cli/lsp/client.hpp"
#include "cli/lsp/report.hpp"

namespace pleach::internal::lsp {

/// It is abstract so that the rest of the server builds without PLEACH_CODE.
class LintService {
 public:
  virtual ~LintService() = default;

  /// Drops the compiled rules if one of their files has changed, and returns whether it has. With `lists_folder`, it
  /// also looks for new modules.
  virtual bool update(bool lists_folder) = 0;

  /// Returns nothing if no rules are for the document's language.
  [[nodiscard]] virtual std::optional<Report> check(const Document& document) = 0;

  // The next two are for a document with a fixable finding. They throw Error if the rules fail.

  /// For each of `findings`, as in Problem::fixable_finding, returns the text with that one fix, or null.
  [[nodiscard]] virtual std::vector<Source> fix_each(const Document& document,
                                                     const std::vector<std::size_t>& findings) = 0;

  /// Returns the text that `pleach lint --fix` would write.
  [[nodiscard]] virtual Source fix_all(const Document& document) = 0;
};

[[nodiscard]] std::unique_ptr<LintService> make_lint_service(const Settings& settings, Workspace& workspace,
                                                             const Client& client);

}  // namespace pleach::internal::lsp

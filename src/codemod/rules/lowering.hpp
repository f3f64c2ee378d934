// Lowers Stratego with quotations to plain Stratego, for one language, so that the engines never see a quotation.
//
//   |[ f($x) ]| -> |[ g($x) ]|    becomes    t@Call(_, _) -> <build>(<id>, groups, x) where [groups, x] := <match> t
//
// A quotation that can match in several ways becomes a loop around the rest of the rule, which tries the next match
// whenever the rest fails.
#pragma once

#include "codemod/rules/services.hpp"
#include "stratego/modules.hpp"

namespace pleach::internal::codemod {

/// The name of the generated strategy that is applied to each file. It never fails.
constexpr std::string_view entry_strategy = "file%";

struct Purpose {
  std::string main;  // The strategy to run, or empty if the rules are only checked.
  bool is_search = false;
  /// Texts that replace the module's first quotations, in order. This is how `-p` and `-r` are passed.
  std::vector<Source> quotations = {};
};

/// Replaces the quotations in `modules` with calls of run-time operations (services.hpp), and returns the table of
/// those operations. It also declares the language's constructors, and defines `entry_strategy`, `source-text`,
/// `is-expression` and `is-statement`.
[[nodiscard]] Services lower_quotations(stratego::Modules& modules, const Language& language, const Purpose& purpose,
                                        Diagnostics& diagnostics);

}  // namespace pleach::internal::codemod

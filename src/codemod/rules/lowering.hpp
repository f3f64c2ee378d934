// From Stratego with quotations to plain Stratego, for one language. The engines never see a quotation.
//
//   |[ f($x) ]| -> |[ g($x) ]|    becomes    t@Call(_, _) -> <build>(<id>, groups, x) where [groups, x] := <match> t
//
// A quotation that can match in several ways becomes a loop round all that follows it, which tries the next way
// when that fails.
#pragma once

#include "codemod/rules/services.hpp"
#include "stratego/modules.hpp"

namespace pleach::internal::codemod {

/// The strategy that is applied to a file. It does not fail.
constexpr std::string_view entry_strategy = "file%";

struct Purpose {
  std::string main;  // Empty if the rules are only checked.
  bool is_search = false;
  std::vector<Source> quotations = {};  // If there are any, they stand in for the module's own, in order.
};

/// Also declares the language's constructors, and defines the entry and the strategies for source code.
[[nodiscard]] Services lower_quotations(stratego::Modules& modules, const Language& language, const Purpose& purpose,
                                        Diagnostics& diagnostics);

}  // namespace pleach::internal::codemod

// Keeps the IR of all but small programs in the cache, so that a run whose sources are unchanged need not make it
// again.
#pragma once

#include "ir/compile.hpp"
#include "stratego/compile.hpp"

namespace pleach::internal::exec {

/// Like stratego::compile(), and reports the same warnings. `settings` must have no hooks and no `detail`.
[[nodiscard]] stratego::Compiled compile_strategies(const stratego::Location& location,
                                                    const stratego::CompileSettings& settings,
                                                    Diagnostics& diagnostics);

/// Like ir::compile().
[[nodiscard]] ir::Module compile_rules(ir::RuleSystem system, ir::Passes passes,
                                       const std::optional<std::vector<SymbolId>>& entries);

}  // namespace pleach::internal::exec

#include "exec/options.hpp"

#include <algorithm>

namespace pleach::internal::exec {

ir::Passes passes_of(const api::ProgramOptions& program) {
  ir::Passes passes;
  for (const std::string& name : program.disabled_passes) {
    const auto* found = std::ranges::find(ir::pass_names, name);
    if (found == ir::pass_names.end()) throw Error(error(Code::usage, {}, "there is no pass `{}`", name));
    passes.disable(static_cast<ir::Pass>(found - ir::pass_names.begin()));
  }
  return passes;
}

CompileOptions compile_options(const api::ProgramOptions& program, const api::ContextOptions& context,
                               trace::Detail detail) {
  return {.engine = context.engine,
          .passes = passes_of(program),
          .counts_steps = context.max_steps.has_value(),
          .detail = detail,
          .strategy = context.redex == api::Redex::outermost ? Strategy::outermost : Strategy::innermost,
          .leaves_compiler = context.leave_compiler_running};
}

Limits limits_of(const api::ContextOptions& context) {
  return {.max_steps = context.max_steps,
          .timeout = context.timeout,
          .max_memory = context.max_memory.value_or(default_memory_cap()),
          .allows_files = context.allow_files};
}

stratego::Location location_of(std::string path, const api::ProgramOptions& program, Source main) {
  if (program.grammar.empty() && !program.start_sort.empty())
    throw Error(error(Code::usage, {}, "a start sort needs a grammar"));
  return {std::move(path), program.include_folders, {}, std::move(main), program.grammar, program.start_sort};
}

void apply_order(api::Order order, ir::RuleSystem& system) {
  if (order == api::Order::specificity) ir::order_by_specificity(system);
}

}  // namespace pleach::internal::exec

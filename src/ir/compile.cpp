#include "ir/compile.hpp"

#include "ir/analysis.hpp"
#include "ir/passes/passes.hpp"
#include "source/diagnostic.hpp"

namespace pleach::ir {
namespace {

void place_counts_and_polls(Module& module, Passes passes) {
  if (passes.has(Pass::borrowing)) infer_borrowing(module);
  for (Function& function : module.functions) place_ownership(module, function, passes.has(Pass::reuse));
  place_polls(module);
}

/// Each way out of a function lets go of all that it holds there, so its code grows with the product of the two.
void check_size(const Module& module, const Function& function) {
  constexpr std::size_t max_held = 10'000'000;
  if (function.blocks.size() * function.var_count <= max_held || !live_on_entry(function, max_held).empty()) return;
  const RuleSite& site = module.program->rules[function.first_rule];
  throw Error(error(Code::too_large, site.span, "`{}` holds too many terms at once, over too many steps", site.name)
                  .help("split it into several strategies, or use `map` in place of a long list"));
}

}  // namespace

Module compile(RuleSystem system, Passes passes) {
  if (passes.has(Pass::counters)) use_counters(system);
  const auto program = std::make_shared<Program>(system.program());
  if (passes.has(Pass::ground_terms)) program->grounds = extract_ground_terms(system);

  Module module = lower_rules(system, passes.has(Pass::match_trees));
  module.program = program;
  for (Function& function : module.functions) {
    if (passes.has(Pass::sharing)) share_values(module, function);
    tidy(function);
  }
  if (passes.has(Pass::memo)) add_memos(module, program->memo_arities);
  if (passes.has(Pass::tail_calls)) form_loops(module, passes.has(Pass::tail_constructors));
  if (passes.has(Pass::leaps)) add_leaps(module);
  place_counts_and_polls(module, passes);
  return module;
}

void finish_strategies(Module& module, Passes passes) {
  for (Function& function : module.functions) sort_blocks(function);
  prune_failures(module);
  for (Function& function : module.functions) {
    tidy(function);
    sink_builds(function);
    check_size(module, function);
  }
  if (passes.has(Pass::tail_calls)) form_loops(module, passes.has(Pass::tail_constructors));
  place_counts_and_polls(module, passes);
}

}  // namespace pleach::ir

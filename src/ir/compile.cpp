#include "ir/compile.hpp"

#include "ir/analysis.hpp"
#include "ir/passes/passes.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal::ir {
namespace {

void place_counts_and_polls(Module& module, Passes passes) {
  if (passes.has(Pass::borrowing)) infer_borrowing(module);
  for (Function& function : module.functions) place_ownership(module, function, passes.has(Pass::reuse));
  place_polls(module, passes.has(Pass::tail_calls));
}

/// Each way out of a function lets go of all that it holds there, so its code grows with the product of the two.
void check_size(const Module& module, const Function& function) {
  constexpr std::size_t max_held = 10'000'000;
  if (function.blocks.size() * function.var_count <= max_held || !live_on_entry(function, max_held).empty()) return;
  const RuleSite& site = module.program->rules[function.first_rule];
  throw Error(error(Code::too_large, site.span, "`{}` holds too many terms at once, over too many steps", site.name)
                  .help("split it into several strategies, or use `map` in place of a long list"));
}

/// A small program is kept whole, so that one compilation serves all terms.
std::vector<bool> choose_entries(const Module& module, const std::optional<std::vector<SymbolId>>& entries) {
  constexpr std::size_t max_unused_size = 300;
  std::vector<bool> is_entry(module.function_of.size());
  for (const SymbolId symbol : entries.value_or(std::vector<SymbolId>())) is_entry[symbol] = true;
  if (!entries || size_beyond(module, is_entry) <= max_unused_size) is_entry.assign(is_entry.size(), true);
  return is_entry;
}

void keep_only(Module& module, const std::vector<bool>& wanted) {
  const std::vector<bool> is_entry = drop_unreachable(module, wanted);
  for (Function& function : module.functions) {
    if (function.symbol && !is_entry[*function.symbol]) function.symbol.reset();
  }
}

void simplify_all(Module& module, Passes passes) {
  for (Function& function : module.functions) {
    if (passes.has(Pass::sharing)) simplify(module, function);
    tidy(function);
  }
}

}  // namespace

Module compile(RuleSystem system, Passes passes, const std::optional<std::vector<SymbolId>>& entries) {
  if (passes.has(Pass::counters)) use_counters(system);
  const auto program = std::make_shared<Program>(system.program());
  if (std::optional<Layouts> layouts = passes.has(Pass::sorts) ? choose_layouts(system) : std::nullopt) {
    program->layouts = std::make_shared<const Layouts>(std::move(*layouts));
  }
  if (passes.has(Pass::ground_terms)) program->grounds = extract_ground_terms(system);

  Module module = lower_rules(system, program, passes.has(Pass::match_trees));
  const std::vector<bool> is_entry = choose_entries(module, entries);
  drop_unreachable(module, is_entry);
  if (module.relies_on_sorts()) rely_on_sorts(module);
  if (module.relies_on_sorts() && passes.has(Pass::tables)) make_tables(module);
  keep_only(module, is_entry);
  simplify_all(module, passes);
  if (passes.has(Pass::inlining)) inline_functions(module, passes.has(Pass::sharing));
  if (passes.has(Pass::specialisation) && passes.has(Pass::sharing)) specialise_calls(module);
  keep_only(module, is_entry);
  if (passes.has(Pass::memo)) add_memos(module, program->memo_arities);
  if (module.relies_on_sorts() && passes.has(Pass::iteration)) iterate_counters(module);
  if (passes.has(Pass::tail_calls)) form_loops(module, passes.has(Pass::tail_constructors));
  if (passes.has(Pass::leaps)) add_leaps(module);
  place_counts_and_polls(module, passes);
  return module;
}

void finish_strategies(Module& module, Passes passes) {
  for (Function& function : module.functions) sort_blocks(function);
  prune_failures(module);
  for (Function& function : module.functions) {
    if (passes.has(Pass::sharing)) share_pure_calls(module, function);
    tidy(function);
    sink_builds(function);
    check_size(module, function);
  }
  if (passes.has(Pass::tail_calls)) form_loops(module, passes.has(Pass::tail_constructors));
  place_counts_and_polls(module, passes);
}

}  // namespace pleach::internal::ir

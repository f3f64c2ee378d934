#include "ir/compile.hpp"

#include "ir/analysis.hpp"
#include "ir/passes/passes.hpp"
#include "ir/verify/verify.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal::ir {
namespace {

/// Runs passes over a module. After each one it verifies the IR, if that is switched on, and shows it to the observer.
class Pipeline {
 public:
  /// `module` has just been lowered.
  Pipeline(Module& module, Passes passes) : module_(module), observer_(passes.observer) { finish("lowering"); }

  template <typename Work>
  void run(std::string_view name, const Work& work) {
    work(module_);
    finish(name);
  }

  template <typename Work>
  void run_on_functions(std::string_view name, const Work& work) {
    for (Function& function : module_.functions) work(function);
    finish(name);
  }

 private:
  void finish(std::string_view name) const {
    if (verifies_) verify(module_, name);
    if (observer_ != nullptr) (*observer_)(name, module_);
  }

  Module& module_;
  const PassObserver* observer_;
  bool verifies_ = verifies_passes();
};

/// Runs the passes that come last for both rewrite systems and Stratego.
void run_last_passes(Pipeline& pipeline, Passes passes) {
  if (passes.has(Pass::borrowing)) pipeline.run("borrowing", infer_borrowing);
  pipeline.run("ownership", [&](Module& module) { place_ownership(module, passes.has(Pass::reuse)); });
  pipeline.run("polls", [&](Module& module) { place_polls(module, passes.has(Pass::tail_calls)); });
}

/// Throws Error if reference counting would make the function too large. Each exit drops every term that is live there,
/// so the code grows with the number of exits times the number of live terms.
void check_size(const Module& module, const Function& function) {
  constexpr std::size_t max_held = 10'000'000;
  if (function.blocks.size() * function.var_count <= max_held || !live_on_entry(function, max_held).empty()) return;
  const RuleSite& site = module.program->rules[function.first_rule];
  throw Error(error(Code::too_large, site.span, "`{}` holds too many terms at once, over too many steps", site.name)
                  .help("split it into several strategies, or use `map` in place of a long list"));
}

/// Returns, for each symbol, whether the runtime may call its function. Those are the `entries`, unless they leave
/// little code unused: then they are all symbols, so that one cached compilation serves every input term.
std::vector<bool> choose_entries(const Module& module, const std::optional<std::vector<SymbolId>>& entries) {
  constexpr std::size_t max_unused_size = 300;
  std::vector<bool> is_entry(module.function_of.size());
  for (const SymbolId symbol : entries.value_or(std::vector<SymbolId>())) is_entry[symbol] = true;
  if (!entries || unreachable_size(module, is_entry) <= max_unused_size) is_entry.assign(is_entry.size(), true);
  return is_entry;
}

/// Drops the functions that the `wanted` symbols do not reach. Of the rest, only those of the `wanted` symbols and of
/// the symbols in ground terms remain entry points.
void restrict_entries(Module& module, const std::vector<bool>& wanted) {
  const std::vector<bool> is_entry = drop_unreachable(module, wanted);
  for (Function& function : module.functions) {
    if (function.symbol && !is_entry[*function.symbol]) function.symbol.reset();
  }
}

}  // namespace

Module compile(RuleSystem system, Passes passes, const std::optional<std::vector<SymbolId>>& entries) {
  if (passes.has(Pass::counters)) use_counters(system);
  const auto program = std::make_shared<Program>(system.program());
  if (std::optional<Layouts> layouts =
          passes.has(Pass::sorts) ? choose_layouts(system, passes.long_chains) : std::nullopt) {
    program->layouts = std::make_shared<const Layouts>(std::move(*layouts));
  }
  if (passes.has(Pass::ground_terms)) program->grounds = extract_ground_terms(system);

  Module module = lower_rules(system, program, passes.has(Pass::match_trees));
  Pipeline pipeline(module, passes);
  const std::vector<bool> is_entry = choose_entries(module, entries);
  const bool has_sorts = module.relies_on_sorts();
  const bool shares = passes.has(Pass::sharing);

  pipeline.run("reachability", [&](Module& m) { drop_unreachable(m, is_entry); });
  if (has_sorts) pipeline.run("sorts", rely_on_sorts);
  if (has_sorts && passes.has(Pass::tables)) pipeline.run("tables", make_tables);
  pipeline.run("entries", [&](Module& m) { restrict_entries(m, is_entry); });
  if (shares) pipeline.run_on_functions("sharing", [&](Function& function) { simplify(module, function); });
  pipeline.run_on_functions("dead-code", remove_dead_code);
  if (has_sorts && shares && passes.has(Pass::digits)) pipeline.run("digits", tabulate_digits);
  if (passes.has(Pass::inlining)) pipeline.run("inlining", [&](Module& m) { inline_functions(m, shares); });
  if (shares && passes.has(Pass::specialisation)) pipeline.run("specialisation", specialise_calls);
  pipeline.run("entries", [&](Module& m) { restrict_entries(m, is_entry); });
  if (passes.has(Pass::laziness)) pipeline.run("laziness", delay_calls);
  if (passes.has(Pass::memo)) pipeline.run("memo", [&](Module& m) { add_memos(m, program->memo_arities); });
  if (has_sorts && passes.has(Pass::iteration)) pipeline.run("iteration", iterate_counters);
  if (has_sorts && shares && passes.has(Pass::tuples)) {
    pipeline.run("tuples", [&](Module& m) {
      // A tuple that one function returns is often the argument of the next.
      if (unbox_tuples(m) && passes.has(Pass::specialisation)) specialise_calls(m);
      restrict_entries(m, is_entry);
    });
  }
  if (passes.has(Pass::borrowing) && passes.has(Pass::lending)) {
    pipeline.run("lending", [&](Module& m) {
      lend_arguments(m);
      restrict_entries(m, is_entry);
    });
  }
  if (passes.has(Pass::tail_calls)) {
    pipeline.run("tail-calls", [&](Module& m) { form_loops(m, passes.has(Pass::tail_constructors)); });
  }
  if (passes.has(Pass::leaps)) pipeline.run("leaps", add_leaps);
  run_last_passes(pipeline, passes);
  return module;
}

void finish_strategies(Module& module, Passes passes) {
  Pipeline pipeline(module, passes);
  pipeline.run("failures", prune_failures);
  if (passes.has(Pass::sharing)) {
    pipeline.run_on_functions("sharing", [&](Function& function) { share_pure_calls(module, function); });
  }
  pipeline.run_on_functions("dead-code", remove_dead_code);
  pipeline.run_on_functions("sinking", sink_builds);
  for (const Function& function : module.functions) check_size(module, function);
  if (passes.has(Pass::tail_calls)) {
    pipeline.run("tail-calls", [&](Module& m) { form_loops(m, passes.has(Pass::tail_constructors)); });
  }
  run_last_passes(pipeline, passes);
}

}  // namespace pleach::internal::ir

#include "exec/compiled_program.hpp"

#include <algorithm>

#include "exec/ir_cache.hpp"

namespace pleach::internal::exec {

CompiledProgram::Ptr CompiledProgram::from_rules(ir::RuleSystem system, const CompileOptions& options,
                                                 const std::optional<LinkedCode>& linked) {
  const std::shared_ptr<CompiledProgram> compiled(new CompiledProgram(options, linked));
  if (options.needs_stepper()) {
    Program program = system.program();
    program.detail = options.detail;
    if (program.detail != trace::Detail::nothing) program.watched = SteppedSites::describe(system);
    compiled->module_ =
        std::make_shared<const ir::Module>(ir::Module{std::make_shared<const Program>(std::move(program))});
    compiled->system_ = std::move(system);
    compiled->tiering_ = std::make_unique<Tiering>(*compiled->module_, nullptr);
    return compiled;
  }
  // Native code that is linked into this executable fits only the IR that it was generated from. So that IR is made
  // again, with the same passes.
  const ir::Passes passes = linked ? linked->passes : options.passes;
  if (!system.typings.empty() && passes.has(ir::Pass::sorts)) compiled->system_ = system;
  compiled->set_module(std::make_shared<const ir::Module>(
      linked ? ir::compile(std::move(system), passes) : compile_rules(std::move(system), passes, options.entries)));
  return compiled;
}

CompiledProgram::Ptr CompiledProgram::from_strategies(std::shared_ptr<const ir::Module> module,
                                                      const CompileOptions& options,
                                                      const std::optional<LinkedCode>& linked) {
  const std::shared_ptr<CompiledProgram> compiled(new CompiledProgram(options, linked));
  for (const std::string& name : module->program->primitives) {
    compiled->primitives_.push_back(primitives::find_primitive(name));
  }
  compiled->set_module(std::move(module));
  return compiled;
}

void CompiledProgram::set_module(std::shared_ptr<const ir::Module> module) {
  module_ = std::move(module);
  if (linked_) {
    // The native code in this executable counts no steps, so the VM runs in its place when steps must be counted.
    const detail::Module* code = module_->relies_on_sorts() ? linked_->sorted : linked_->general;
    tiering_ = std::make_unique<Tiering>(*module_, options_.counts_steps ? nullptr : code);
    return;
  }
  // A traced run stays on the VM, since tracing takes more time than the VM does.
  const bool stays_on_vm = options_.engine == EngineChoice::automatic && options_.detail != trace::Detail::nothing;
  tiering_ = std::make_unique<Tiering>(*module_, stays_on_vm ? EngineChoice::vm : options_.engine, options_);
}

CompiledProgram::Ptr CompiledProgram::fallback_for(SortsDoNotHold problem) const {
  CompileOptions options = options_;
  std::optional<LinkedCode> linked = linked_;
  // An executable has no code between the sorted and the general.
  auto* const free_place = std::ranges::find(options.passes.long_chains, no_sort);
  if (linked || free_place == options.passes.long_chains.end()) problem.chain = no_sort;
  if (problem.chain != no_sort) {
    *free_place = problem.chain;
  } else {
    options.passes = ir::Passes{options.passes.disabled}.without(ir::Pass::sorts);
    if (linked) linked->passes.disable(ir::Pass::sorts);
  }
  const std::scoped_lock lock(fallback_mutex_);
  Ptr& fallback = fallbacks_[problem.chain];
  if (!fallback) fallback = from_rules(system_, options, linked);
  return fallback;
}

bool may_claim_io(const Program& program) {
  return std::ranges::any_of(program.primitives, [](const std::string& name) {
    return primitives::find_primitive(name)->role == primitives::Role::claims_io;
  });
}

std::string_view engine_name(bool has_run_on_vm, bool has_native_code) {
  if (!has_native_code) return "vm";
  return has_run_on_vm ? "vm, then native" : "native";
}

}  // namespace pleach::internal::exec

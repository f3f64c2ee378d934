#include "exec/runner.hpp"

#include <algorithm>

#include "support/render.hpp"

namespace pleach::internal {

using primitives::Primitive;

bool is_tool(const Program& program) {
  return std::ranges::any_of(program.primitives, [](const std::string& name) {
    return primitives::find_primitive(name)->role == primitives::Role::claims_io;
  });
}

Runner::Runner(ir::Module module, ReduceSettings chosen, Externals externals)
    : Executor(std::move(chosen)), externals_(std::move(externals)) {
  for (const std::string& name : module.program->primitives) primitives_.push_back(primitives::find_primitive(name));
  load(std::move(module));
}

void Runner::attach(Context& machine) {
  host_.emplace(machine, static_cast<Services*>(this), settings().outputs);
  abort_.reset();
  machine.host = this;
  machine.run_primitive = [](detail::Machine& m, detail::Half index, const Word* arguments) {
    return static_cast<Context&>(m).guarded(
        [&] { return static_cast<Runner*>(m.host)->run_primitive(index, arguments); });
  };
  machine.abort = [](detail::Machine& m, detail::Half site, Word term) {
    auto& within = static_cast<Context&>(m);
    if (std::exchange(m.is_aborting, true)) return;
    within.guarded([&] { static_cast<Runner*>(m.host)->abort_ = failed_with(within, site, term); });
  };
  // A fresh name must differ from these too, though they are made only when they are first used.
  for (const Literal& literal : machine.program().literals) {
    if (const auto* text = std::get_if<std::string>(&literal)) machine.heap().name_counters().note(*text);
  }
}

/// An error goes out as a failure that nothing catches, and so gathers its trace.
Word Runner::run_primitive(detail::Half index, const Word* arguments) {
  const Primitive& primitive = *primitives_[index];
  try {
    if (primitive.has(primitives::Effects::errors)) host_->poll();
    if (primitive.has(primitives::Effects::outside)) {
      if (primitive.has(primitives::Effects::files) && !settings().allows_files) {
        throw Error(error(Code::io, {}, "these rules may not use the file system"));
      }
      forbid_restart();
    }
    return primitive.run(*host_, arguments);
  } catch (const Error& failure) {
    abort_ = failure.diagnostic();
    context().is_aborting = true;
    context().trace.depth = 0;
    return detail::no_term;
  }
}

Diagnostic Runner::report_failure() {
  return failure_report(context(), context().symbols()[main_].name.substr(1), std::exchange(abort_, std::nullopt));
}

Term Runner::apply(Engine& engine, SymbolId main, Term input) {
  main_ = main;
  trace::Watcher* const watcher = context().watcher;
  if (watcher != nullptr) watcher->begin(input.word());
  std::optional<Term> result = context().apply(engine, main, std::move(input));
  if (watcher != nullptr && result) watcher->end(result->word());
  if (!result) throw Error(report_failure());
  return std::move(*result);
}

Term Runner::run(SymbolId main, const std::function<Term(Context&)>& make_input) {
  std::optional<Term> result;
  execute([&](Engine& engine) {
    attach(context());
    std::exception_ptr ending;
    try {
      result = apply(engine, main, make_input(context()));
      if (on_result) on_result(result->word());
    } catch (...) {
      ending = std::current_exception();
    }
    // However it ends, what it has written must arrive, and its state must go before its context does.
    host_->finish();
    host_.reset();
    if (ending) std::rethrow_exception(ending);
  });
  return std::move(*result);
}

}  // namespace pleach::internal

#include "reduce/runner.hpp"

#include <algorithm>

#include "source/render.hpp"

namespace pleach {

using primitives::Primitive;

bool is_tool(const Program& program) { return std::ranges::count(program.primitives, "claim_io") > 0; }

Runner::Runner(ir::Module module, ReduceSettings chosen, Externals externals)
    : Executor(std::move(chosen)), externals_(std::move(externals)) {
  for (const std::string& name : module.program->primitives) {
    const Primitive* primitive = primitives::find_primitive(name);
    primitives_.push_back({primitive, service_for(*primitive)});
  }
  load(std::move(module));
}

Runner::Service Runner::service_for(const Primitive& primitive) const {
  if (primitive.name == "count_step") {
    return [](Runner& self, const Primitive& /*unused*/, const Word* /*unused*/) {
      self.count_step(no_rule);
      return empty_list;
    };
  }
  if (primitive.name == "call_external") {
    return [](Runner& self, const Primitive& /*unused*/, const Word* arguments) {
      const std::optional<std::int64_t> index = as_integer(arguments[0]);
      const bool can_serve = self.externals_ && index && is_cons(arguments[1]);
      return can_serve ? self.externals_(static_cast<std::size_t>(*index), arguments[1]) : detail::no_term;
    };
  }
  if (primitive.name == "describe_failure") {
    return [](Runner& self, const Primitive& /*unused*/, const Word* /*unused*/) {
      return self.host_->string(render(self.report_failure()));
    };
  }
  if (!settings().allows_files && primitives::uses_files(primitive)) {
    return [](Runner& /*unused*/, const Primitive& /*unused*/, const Word* /*unused*/) -> Word {
      throw Error(error(Code::io, {}, "these rules may not use the file system"));
    };
  }
  if (!primitives::reaches_outside(primitive)) return nullptr;
  return [](Runner& self, const Primitive& which, const Word* arguments) {
    self.forbid_restart();
    self.has_claimed_io_ |= which.name == "claim_io";
    return which.run(*self.host_, arguments);
  };
}

void Runner::attach(Context& machine) {
  host_.emplace(machine, settings().outputs);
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
  const auto [primitive, service] = primitives_[index];
  try {
    // A test may not throw, and takes no time.
    if (primitive->effects != primitives::Effects::test) host_->poll();
    return service == nullptr ? primitive->run(*host_, arguments) : service(*this, *primitive, arguments);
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
  watch::Watcher* const watcher = context().watcher;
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

}  // namespace pleach

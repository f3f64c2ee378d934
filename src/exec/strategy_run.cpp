#include "exec/strategy_run.hpp"

#include "exec/failure_report.hpp"
#include "support/render.hpp"

namespace pleach::internal::exec {

using primitives::Effects;

[[gnu::always_inline]] inline Word StrategyRun::call_primitive(detail::Half index, const Word* arguments) {
  const primitives::Primitive& primitive = *primitives_[index];
  try {
    if (primitive.has(Effects::errors)) host_.poll();
    if (primitive.has(Effects::files)) refuse_files_if_forbidden();
    return primitive.run(host_, arguments);
  } catch (const Error& failure) {
    // A primitive without Effects::errors can still run out of memory. Generated code does not test for an abort after
    // calling one, so the exception must go on.
    if (!primitive.has(Effects::errors)) throw;
    start_abort(failure);
    return detail::no_term;
  }
}

StrategyRun::StrategyRun(Session& session, SymbolId strategy)
    : session_(session),
      context_(session.context()),
      strategy_(strategy),
      primitives_(session.program_->primitives()),
      host_(context_, this, session.hooks_.outputs) {
  context_.host = this;
  context_.run_primitive = [](detail::Machine& machine, detail::Half index, const Word* arguments) {
    return static_cast<Context&>(machine).guarded(
        [&] { return static_cast<StrategyRun*>(machine.host)->call_primitive(index, arguments); });
  };
  context_.abort = [](detail::Machine& machine, detail::Half site, Word term) {
    if (std::exchange(machine.is_aborting, true)) return;
    auto& self = *static_cast<StrategyRun*>(machine.host);
    self.context_.guarded([&] { self.abort_reason_ = failed_with(self.context_, site, term); });
  };
  // A name from Stratego's `new` must differ from the program's string literals, which become terms only on first use.
  for (const Literal& literal : context_.program().literals) {
    if (const auto* text = std::get_if<std::string>(&literal)) context_.heap().name_counters().note(*text);
  }
}

Term StrategyRun::apply(Engine& engine, Term input) {
  trace::Watcher* const watcher = context_.watcher;
  if (watcher != nullptr) watcher->begin(input.word());
  std::optional<Term> result = context_.apply(engine, strategy_, std::move(input));
  if (!result) throw Error(take_failure_report());
  if (watcher != nullptr) watcher->end(result->word());
  return std::move(*result);
}

void StrategyRun::refuse_files_if_forbidden() const {
  if (!session_.limits_.allows_files) throw Error(error(Code::io, {}, "these rules may not use the file system"));
}

/// Turns an error in a primitive into a failure that no choice catches. So each caller adds its place to the trace.
void StrategyRun::start_abort(const Error& failure) {
  abort_reason_ = failure.diagnostic();
  context_.is_aborting = true;
  context_.trace.depth = 0;
}

Diagnostic StrategyRun::take_failure_report() {
  // The symbol `strategy_` has the strategy's name, after one character that no user's symbol starts with.
  const std::string name = context_.symbols()[strategy_].name.substr(1);
  return failure_report(context_, name, std::exchange(abort_reason_, std::nullopt));
}

Word StrategyRun::call_external(std::size_t index, Word terms) {
  return session_.hooks_.call_external ? session_.hooks_.call_external(index, terms) : detail::no_term;
}

std::string StrategyRun::describe_failure() { return render(take_failure_report()); }

}  // namespace pleach::internal::exec

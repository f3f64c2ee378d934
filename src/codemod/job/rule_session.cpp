#include "codemod/job/rule_session.hpp"

#include "exec/tracing.hpp"

namespace pleach::internal::codemod {

RuleSession::RuleSession(const Rules& rules, const Job& job, const Deadline& deadline, const GatheredResults* gathered)
    : rules_(rules),
      job_(job),
      deadline_(deadline),
      session_(rules.program, job.limits,
               {.on_progress = [&deadline](const api::Progress& /*unused*/) { deadline.check(); },
                .call_external =
                    [this](std::size_t index, Word terms) {
                      return handler_ != nullptr ? handler_->serve(index, terms) : detail::no_term;
                    },
                .outputs = {&output_, &errors_}}) {
  if (rules.language != nullptr) constructors_.emplace(*rules.language, context().symbols());
  if (gathered == nullptr || !rules.services.has_gather) return;
  gathered_ = gathered->list_for(rules.name, context().heap(), context().symbols());
  gathered_bytes_ = context().budget().used();
  resources_.gathered = [this] { return gathered_->word(); };
}

void RuleSession::reset() {
  context().drop_grounds();
  context().heap().name_counters() = {};
  session_.restart_limits();
}

Term RuleSession::run(SymbolId strategy, Word term, Outcome& outcome) {
  const exec::Seconds before = session_.running_time();
  const auto account = [&] {
    outcome.output += std::exchange(output_, {});
    outcome.error_output += std::exchange(errors_, {});
    outcome.memory = std::max(outcome.memory, context().budget().used());
  };
  try {
    Term result =
        session_.run(strategy, [&](primitives::Host& host) { return Term(host.heap(), detail::retain(term)); });
    account();
    outcome.running += session_.running_time() - before;
    (session_.is_on_vm() ? outcome.ran_on_vm : outcome.ran_natively) = true;
    return result;
  } catch (...) {
    account();
    throw;
  }
}

bool RuleSession::is_bloated() {
  constexpr std::size_t max_reused_bytes = std::size_t{512} << 10;
  return context().budget().used() > 2 * gathered_bytes_ + std::min(job_.limits.max_memory / 64, max_reused_bytes);
}

FileRun::FileRun(RuleSession& session, const Source& source, const LazyScopes& scopes, PrintingStack& stack)
    : document(source, scopes, *session.constructors_, session.context().heap(), session.context().budget(),
               session.deadline_),
      handler(session.rules_.services, document, stack, session.resources_),
      session_(session),
      stack_(stack) {}

Term FileRun::run(SymbolId strategy, Word term, Outcome& outcome) {
  session_.handler_ = &handler;
  const api::WatchOptions& options = session_.job_.watch;
  if (exec::detail_for(options) == trace::Detail::nothing) return session_.run(strategy, term, outcome);
  trace::Watch watch(session_.context());
  const trace::Profile& profile = watch.add<trace::Profile>(nullptr);
  auto& own = watch.add<SourceWatch>(options, session_.rules_, document, handler, stack_, outcome.error_output);
  Term result = session_.run(strategy, term, outcome);
  own.add_to(outcome.watched, profile);
  return result;
}

}  // namespace pleach::internal::codemod

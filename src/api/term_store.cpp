#include "api/term_store.hpp"

#include "runtime/transfer.hpp"
#include "support/render.hpp"
#include "term/flattening.hpp"

namespace pleach::api::detail {

using pleach::detail::retain;

TermStore::TermStore(std::shared_ptr<const LoadedProgram> program, const ContextOptions& options)
    : program_(std::move(program)) {
  const exec::Limits limits = exec::limits_of(options);
  if (program_) {
    const auto call = [this](std::size_t index, Word terms) { return call_external(index, terms); };
    session_.emplace(program_->compile_shared(options), limits,
                     exec::Hooks{.on_progress = options.on_progress, .call_external = call});
  }
  if (program_ && program_->is_stratego()) {
    terms_ = &session_->context();
  } else {
    terms_ = &own_terms_.emplace(std::make_shared<const internal::Program>(), limits.max_memory);
  }
  terms_->budget().is_strict = false;
}

Word TermStore::word_of(const Term& term) const {
  if (term.store_.get() != this) throw misuse("this term belongs to another context; Context::copy brings it over");
  return term.word_;
}

Term TermStore::application(std::string_view name, const std::vector<Term>& arguments) {
  std::vector<Word> words;
  words.reserve(arguments.size());
  for (const Term& argument : arguments) words.push_back(word_of(argument));
  const SymbolId symbol =
      translating_errors([&] { return symbols().intern(name, static_cast<std::uint32_t>(words.size())); });
  const Word made = make_application(heap(), symbols(), symbol, words);
  std::ranges::for_each(words, retain);
  return adopt(made);
}

Term TermStore::list(const std::vector<Term>& elements) {
  ListBuilder made(heap());
  for (const Term& element : elements) made.add(retain(word_of(element)));
  return adopt(made.finish());
}

Term TermStore::copy(const Term& term) {
  if (term.store_.get() == this) return term;
  return translating_errors([&] { return adopt(copy_between(*term.store_->terms_, term.word_, *terms_).release()); });
}

/// Calls the user's C++ strategy number `index`. `terms` lists the term to apply it to, and then its arguments. Returns
/// a reference to the result, or no_term if the strategy fails.
Word TermStore::call_external(std::size_t index, Word terms) {
  std::vector<Term> given;
  for (const Word each : Elements(terms)) given.push_back(adopt(retain(each)));
  const std::optional<Term> result = program_->external(index)(given[0], std::span(given).subspan(1));
  return result ? retain(word_of(*result)) : pleach::detail::no_term;
}

void TermStore::recover() {
  if (session_ && own_terms_ && session_->context().needs_recovery()) session_->recover({});
  if (!terms_->needs_recovery()) return;
  std::vector<Word> roots;
  for (const Term* handle = first_handle; handle != nullptr; handle = handle->next_) roots.push_back(handle->word_);
  runs_strategies() ? session_->recover(roots) : terms_->recover(roots);
}

std::optional<Term> TermStore::run(std::string_view strategy, const Term& subject) {
  const std::optional<SymbolId> entry =
      runs_strategies() ? stratego::entry_symbol(terms_->program(), strategy) : std::nullopt;
  if (!entry) throw misuse(formatted("this context has no strategy `{}` to run", strategy));
  const Word input = word_of(subject);
  if (std::exchange(is_running_, true)) throw misuse("an external strategy cannot start a run in its own context");
  const std::unique_ptr<TermStore, void (*)(TermStore*)> running(
      this, [](TermStore* self) { self->is_running_ = self->terms_->budget().is_strict = false; });
  recover();
  // The memory limit applies only during a run. Between runs, a user may make terms of any size.
  terms_->budget().is_strict = true;
  session_->restart_limits();
  return translating_errors([&]() -> std::optional<Term> {
    try {
      const auto make_input = [&](primitives::Host& host) { return internal::Term(host.heap(), retain(input)); };
      return adopt(session_->run(*entry, make_input).release());
    } catch (const internal::Error& failure) {
      // Recover now, and not only before the next run. Only symbols at the end of the table can be freed, so one that
      // the user added in between would keep this run's symbols alive.
      recover();
      if (!session_->is_plain_failure(failure)) throw;
      last_failure_ = render(failure.diagnostic());
      return std::nullopt;
    }
  });
}

Term TermStore::reduce(const Term& term) {
  if (!session_ || runs_strategies()) throw misuse("this context has no rewrite rules");
  const std::optional<FlatTerm> flat = flatten_term(word_of(term), symbols());
  if (!flat) throw misuse("rewrite rules take only constructors and natural numbers of 32 bits, with no annotations");
  recover();
  session_->restart_limits();
  return translating_errors([&] { return adopt(session_->reduce_into(*terms_, *flat).release()); });
}

Statistics TermStore::statistics() const {
  return session_ ? session_->statistics() : Statistics{.memory = terms_->budget().used()};
}

}  // namespace pleach::api::detail

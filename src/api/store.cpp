#include "api/store.hpp"

#include "support/render.hpp"
#include "term/flattening.hpp"

namespace pleach::api::detail {

using pleach::detail::keep;

Store::Store(std::shared_ptr<const Loaded> program, const ContextOptions& options) : program_(std::move(program)) {
  ReduceSettings settings = program_ ? program_->settings(options) : settings_of({}, options);
  if (program_ && program_->is_stratego()) {
    settings.may_restart = false;
    runner_.emplace(program_->strategies(options.max_steps.has_value()), std::move(settings),
                    [this](std::size_t index, Word terms) { return call_external(index, terms); });
    terms_ = &runner_->context();
    terms_->budget().is_strict = false;
    return;
  }
  terms_ = &own_terms_.emplace(std::make_shared<const internal::Program>(), settings.max_memory);
  terms_->budget().is_strict = false;
  if (program_) reducer_.emplace(program_->rules().system, std::move(settings));
}

Word Store::word_of(const Term& term) const {
  if (term.store_.get() != this) throw misuse("this term belongs to another context; Context::copy brings it over");
  return term.word_;
}

Term Store::application(std::string_view name, const std::vector<Term>& arguments) {
  std::vector<Word> words;
  words.reserve(arguments.size());
  for (const Term& argument : arguments) words.push_back(word_of(argument));
  const SymbolId symbol =
      translating_errors([&] { return symbols().intern(name, static_cast<std::uint32_t>(words.size())); });
  const Word made = make_application(heap(), symbols(), symbol, words);
  std::ranges::for_each(words, keep);
  return adopt(made);
}

Term Store::list(const std::vector<Term>& elements) {
  ListBuilder made(heap());
  for (const Term& element : elements) made.add(keep(word_of(element)));
  return adopt(made.finish());
}

Term Store::copy(const Term& term) {
  if (term.store_.get() == this) return term;
  return translating_errors([&] { return adopt(copy_between(*term.store_->terms_, term.word_, *terms_).release()); });
}

/// `terms` is the list of the subject and the arguments.
Word Store::call_external(std::size_t index, Word terms) {
  std::vector<Term> given;
  for (const Word each : Elements(terms)) given.push_back(adopt(keep(each)));
  const std::optional<Term> result = program_->external(index)(given[0], std::span(given).subspan(1));
  return result ? keep(word_of(*result)) : pleach::detail::no_term;
}

void Store::recover() {
  if (reducer_ && reducer_->context().needs_recovery()) reducer_->recover({});
  if (!terms_->needs_recovery()) return;
  std::vector<Word> roots;
  for (const Term* handle = first_handle; handle != nullptr; handle = handle->next_) roots.push_back(handle->word_);
  runner_ ? runner_->recover(roots) : terms_->recover(roots);
}

std::optional<Term> Store::run(std::string_view strategy, const Term& subject) {
  const std::optional<SymbolId> entry = runner_ ? stratego::entry_symbol(terms_->program(), strategy) : std::nullopt;
  if (!entry) throw misuse(formatted("this context has no strategy `{}` to run", strategy));
  const Word input = word_of(subject);
  if (std::exchange(is_running_, true)) throw misuse("an external strategy cannot start a run in its own context");
  const std::unique_ptr<Store, void (*)(Store*)> running(
      this, [](Store* self) { self->is_running_ = self->terms_->budget().is_strict = false; });
  recover();
  // The limit is on runs. Between them, a user may make any term.
  terms_->budget().is_strict = true;
  runner_->restart_limits();
  return translating_errors([&]() -> std::optional<Term> {
    try {
      return adopt(
          runner_->run(*entry, [&](internal::Context& context) { return internal::Term(context.heap(), keep(input)); })
              .release());
    } catch (const internal::Error& failure) {
      // At once, since a symbol that the user makes next would keep those of this run from being freed.
      recover();
      if (terms_->is_aborting || failure.diagnostic().code != Code::failed) throw;
      last_failure_ = render(failure.diagnostic());
      return std::nullopt;
    }
  });
}

Term Store::reduce(const Term& term) {
  if (!reducer_) throw misuse("this context has no rewrite rules");
  const std::optional<FlatTerm> flat = flatten_term(word_of(term), symbols());
  if (!flat) throw misuse("rewrite rules take only constructors and natural numbers of 32 bits, with no annotations");
  recover();
  reducer_->restart_limits();
  return translating_errors([&] { return adopt(reducer_->reduce_into(*terms_, *flat).release()); });
}

Statistics Store::statistics() const {
  if (runner_) return runner_->statistics();
  return reducer_ ? reducer_->statistics() : Statistics{.memory = terms_->budget().used()};
}

}  // namespace pleach::api::detail

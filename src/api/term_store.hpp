// The implementation of the public Context, which its Terms share and keep alive.
#pragma once

#include "api/program.hpp"
#include "exec/session.hpp"

namespace pleach::api::detail {

/// Holds a user's terms, and the session that runs rules on them. A Stratego program runs directly on those terms, in
/// the session's context. A rewrite system stores numerals as counters and may replace its context, so the user's terms
/// are then kept in `own_terms_`, and copied in and out.
class TermStore : public std::enable_shared_from_this<TermStore> {
 public:
  TermStore(std::shared_ptr<const LoadedProgram> program, const ContextOptions& options);

  [[nodiscard]] Heap& heap() { return terms_->heap(); }
  [[nodiscard]] SymbolTable& symbols() { return terms_->symbols(); }

  /// Wraps a term in a handle, which takes over one reference to it.
  [[nodiscard]] Term adopt(Word word) { return {shared_from_this(), word}; }

  /// Returns the word inside `term`, without taking a reference. Throws Error if `term` belongs to another store.
  [[nodiscard]] Word word_of(const Term& term) const;

  [[nodiscard]] Term application(std::string_view name, const std::vector<Term>& arguments);
  [[nodiscard]] Term list(const std::vector<Term>& elements);
  [[nodiscard]] Term copy(const Term& term);
  [[nodiscard]] bool equal(Word left, Word right) { return pleach::detail::equal(*terms_, left, right); }

  [[nodiscard]] std::optional<Term> run(std::string_view strategy, const Term& subject);
  [[nodiscard]] Term reduce(const Term& term);
  [[nodiscard]] const std::string& last_failure() const { return last_failure_; }
  [[nodiscard]] Statistics statistics() const;

  /// The head of the linked list of all this store's live Term objects.
  Term* first_handle = nullptr;

 private:
  [[nodiscard]] bool runs_strategies() const { return session_ && !own_terms_; }
  void recover();
  Word call_external(std::size_t index, Word terms);

  std::shared_ptr<const LoadedProgram> program_;
  std::optional<exec::Session> session_;  // Empty for a store with no program.
  std::optional<internal::Context> own_terms_;
  internal::Context* terms_;  // Where the user's terms are: the session's context, or `own_terms_`.
  bool is_running_ = false;
  std::string last_failure_;
};

}  // namespace pleach::api::detail

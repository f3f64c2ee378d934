// What stands behind a Context and its Terms.
#pragma once

#include "api/program.hpp"
#include "exec/reducer.hpp"
#include "exec/runner.hpp"

namespace pleach::api::detail {

/// A Stratego program runs on the user's own terms. Rewrite rules have a heap of their own, where numerals are
/// counters, and terms are copied in and out.
class Store : public std::enable_shared_from_this<Store> {
 public:
  Store(std::shared_ptr<const Loaded> program, const ContextOptions& options);

  [[nodiscard]] Heap& heap() { return terms_->heap(); }
  [[nodiscard]] SymbolTable& symbols() { return terms_->symbols(); }

  /// Takes over a reference.
  [[nodiscard]] Term adopt(Word word) { return {shared_from_this(), word}; }

  /// Borrowed. Throws Error for a term of another store.
  [[nodiscard]] Word word_of(const Term& term) const;

  [[nodiscard]] Term application(std::string_view name, const std::vector<Term>& arguments);
  [[nodiscard]] Term list(const std::vector<Term>& elements);
  [[nodiscard]] Term copy(const Term& term);
  [[nodiscard]] bool equal(Word left, Word right) { return pleach::detail::equal(*terms_, left, right); }

  [[nodiscard]] std::optional<Term> run(std::string_view strategy, const Term& subject);
  [[nodiscard]] Term reduce(const Term& term);
  [[nodiscard]] const std::string& last_failure() const { return last_failure_; }
  [[nodiscard]] Statistics statistics() const;

  Term* first_handle = nullptr;

 private:
  void recover();
  Word call_external(std::size_t index, Word terms);

  std::shared_ptr<const Loaded> program_;
  std::optional<Runner> runner_;
  std::optional<Reducer> reducer_;
  std::optional<internal::Context> own_terms_;
  internal::Context* terms_;
  bool is_running_ = false;
  std::string last_failure_;
};

}  // namespace pleach::api::detail

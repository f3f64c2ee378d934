// One run of a Stratego strategy within a Session. It holds the state of the primitives, such as tables and open
// files, checks each call of one against the sandbox, and turns a failure into a report.
#pragma once

#include "exec/session.hpp"

namespace pleach::internal::exec {

class StrategyRun final : private primitives::Services {
 public:
  /// Routes the primitive calls of the session's context to this object.
  StrategyRun(Session& session, SymbolId strategy);

  [[nodiscard]] primitives::Host& host() { return host_; }

  /// Applies the strategy to `input` on `engine`, and returns the result. Throws Error if the strategy fails.
  [[nodiscard]] Term apply(Engine& engine, Term input);

 private:
  Word call_primitive(detail::Half index, const Word* arguments);
  [[gnu::noinline]] void refuse_files_if_forbidden() const;
  [[gnu::noinline]] void start_abort(const Error& failure);
  [[nodiscard]] Diagnostic take_failure_report();

  void count_step() override { session_.count_step(no_rule); }
  Word call_external(std::size_t index, Word terms) override;
  std::string describe_failure() override;
  void claim_io() override { session_.has_claimed_io_ = true; }

  Session& session_;
  Context& context_;
  SymbolId strategy_;
  std::span<const primitives::Primitive* const> primitives_;
  primitives::Host host_;
  std::optional<Diagnostic> abort_reason_;  // Set by a failed `with`, or by an error in a primitive.
};

}  // namespace pleach::internal::exec

// Runs a Stratego program: serves its primitives, and says how it failed.
#pragma once

#include "exec/executor.hpp"
#include "exec/failure_report.hpp"
#include "primitives/host.hpp"
#include "support/render.hpp"

namespace pleach::internal {

class Runner : public Executor, private primitives::Services {
 public:
  /// Serves the strategy with this index, given the list of its subject and arguments.
  using Externals = std::function<Word(std::size_t index, Word terms)>;

  /// With the native engine, returns once the code is compiled. Throws Error.
  Runner(ir::Module module, ReduceSettings chosen, Externals externals = {});

  /// Applies the strategy of symbol `main` to what `make_input` gives, which may be asked more than once.
  /// Throws Error if the strategy fails or a limit is reached, and primitives::Exit if the program exits.
  [[nodiscard]] Term run(SymbolId main, const std::function<Term(Context&)>& make_input);

  /// Whether the program has taken the reading of its input and the writing of its result upon itself.
  [[nodiscard]] bool has_claimed_io() const { return has_claimed_io_; }

  /// Only while `make_input` or `on_result` is being called.
  [[nodiscard]] primitives::Host& host() { return *host_; }

  /// If set, is shown the result of each run while the state of its primitives is still there.
  std::function<void(Word)> on_result;

 private:
  void count_step() override { Executor::count_step(no_rule); }
  Word call_external(std::size_t index, Word terms) override {
    return externals_ ? externals_(index, terms) : detail::no_term;
  }
  std::string describe_failure() override { return render(report_failure()); }
  void claim_io() override { has_claimed_io_ = true; }

  void attach(Context& machine);
  Word run_primitive(detail::Half index, const Word* arguments);
  [[nodiscard]] Diagnostic report_failure();
  [[nodiscard]] Term apply(Engine& engine, SymbolId main, Term input);

  Externals externals_;
  std::vector<const primitives::Primitive*> primitives_;
  std::optional<primitives::Host> host_;
  std::optional<Diagnostic> abort_;  // Why the program is aborting.
  SymbolId main_ = 0;
  bool has_claimed_io_ = false;
};

/// Whether a program can reach `io-wrap` or its like, which read `-i` and `-o` from their own arguments.
[[nodiscard]] bool is_tool(const Program& program);

}  // namespace pleach::internal

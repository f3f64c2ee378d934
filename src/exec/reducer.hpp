// Reduces terms under a rewrite system.
//
// Code that relies on sorts is tried first. Once it has given up, general code reduces that term and all later ones.
#pragma once

#include "exec/executor.hpp"
#include "runtime/transfer.hpp"

namespace pleach::internal {

class Reducer : public Executor {
 public:
  /// With the native engine, returns once the code is compiled. Throws Error.
  Reducer(ir::RuleSystem system, ReduceSettings chosen) : Executor(std::move(chosen)) {
    if (settings().strategy == Strategy::outermost || settings().max_steps || settings().on_step ||
        settings().stop_after || settings().detail != trace::Detail::nothing) {
      load_stepped(std::move(system));
      return;
    }
    if (!system.typings.empty() && settings().passes.has(ir::Pass::sorts)) system_ = system;
    load(ir::compile(std::move(system), settings().passes, settings().entries));
  }

  /// Terms in the numbering that reduce() needs.
  [[nodiscard]] std::vector<FlatTerm> adopt(TermList list) { return renumber(std::move(list), context().symbols()); }

  /// The result must be gone before the next call. Throws Error at a limit, after which recover() must
  /// come before another term.
  [[nodiscard]] Term reduce(FlatView term) {
    std::optional<Term> result;
    const auto work = [&](Engine& engine) { result = context().reduce(engine, term); };
    try {
      execute(work);
    } catch (const SortsDoNotHold&) {
      load(ir::compile(system_, settings().passes.without(ir::Pass::sorts), settings().entries));
      execute(work);
    }
    return std::move(*result);
  }

  /// For a term in the numbering of another context, which has no numerals and gets the result.
  [[nodiscard]] Term reduce_into(Context& home, const FlatTerm& term) {
    const Term result = reduce(adopt({home.symbols(), {term}})[0]);
    return copy_between(context(), result.word(), home);
  }

 private:
  ir::RuleSystem system_;  // If it may be needed again.
};

}  // namespace pleach::internal

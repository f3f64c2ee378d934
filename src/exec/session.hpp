// One thread's use of a CompiledProgram: a context for its terms, an engine, and the limits that its runs must keep to.
//
// A session replaces its context, and repeats the current run there, in two cases:
// - Native code has become ready in the middle of a run on the VM. That is not done after forbid_restart(), or once
//   the program has had an effect outside itself. Native code then takes over at the start of the next run.
// - Code that relies on sorts has met a term that it cannot hold. General code reduces that term and all later ones.
// The numbers of symbols stay the same in the new context.
#pragma once

#include "exec/compiled_program.hpp"

namespace pleach::internal::exec {

class Ticker;

class Session {
 public:
  /// If `program` is for the native engine, blocks until its code is compiled. Throws Error.
  explicit Session(CompiledProgram::Ptr program, const Limits& limits = {}, Hooks hooks = {});
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  // For a rewrite system.

  /// Returns the terms of `list` with their symbols numbered as in this session, which is how reduce() needs them.
  [[nodiscard]] std::vector<FlatTerm> import_terms(TermList list);

  /// Returns the normal form of `term`. Destroy it before the next call, which may replace the context. Throws Error at
  /// a limit.
  [[nodiscard]] Term reduce(FlatView term);

  /// Reduces `term`, whose symbol ids are those of the context `home`, and returns a copy in `home` of the normal form.
  /// `home` must have no numerals.
  [[nodiscard]] Term reduce_into(Context& home, const FlatTerm& term);

  // For a Stratego program.

  /// Applies a strategy to the term that `make_input` returns. `strategy` is its symbol, from stratego::entry_symbol().
  /// `make_input` is called again if the run restarts in native code. `on_result` sees the result while the run's
  /// tables and dynamic rules still exist. Throws Error if the strategy fails or reaches a limit, and primitives::Exit
  /// if the program calls `exit`.
  [[nodiscard]] Term run(SymbolId strategy, const std::function<Term(primitives::Host&)>& make_input,
                         const std::function<void(primitives::Host&, Word)>& on_result = {});

  /// Whether an Error from run() is ordinary failure, as against a failed `with`, a limit or another error.
  [[nodiscard]] bool is_plain_failure(const Error& failure) const;

  /// Whether the program has read its input and written its result itself, as `io-wrap` does.
  [[nodiscard]] bool has_claimed_io() const { return has_claimed_io_; }

  // For both kinds of program.

  /// Keeps native code from taking over in the middle of a run. Call it if terms of the context are held outside the
  /// session. The fallback from code that relies on sorts still replaces the context.
  void forbid_restart() { may_restart_ = false; }

  /// Makes the limits on time and steps count from now.
  void restart_limits();

  /// Throws Error if the time limit has passed. Call it during long work on a result, such as printing it.
  void check_time(RuleId rule = no_rule) const;

  /// Frees the terms of a run that a limit or an exception has stopped. Call it before the next run. `roots` must list
  /// all the terms of the context that the caller still holds.
  void recover(std::span<const Word> roots);

  [[nodiscard]] Context& context() { return *context_; }
  [[nodiscard]] bool is_on_vm() const { return is_on_vm_; }

  /// The time that all runs so far have taken.
  [[nodiscard]] Seconds running_time() const;
  [[nodiscard]] api::Statistics statistics() const;

 private:
  friend class StrategyRun;

  void start_context();
  void start_engine();
  void fall_back_to_general_code();
  void execute(const std::function<void(Engine&)>& work);
  void count_step(RuleId rule);
  void on_tick(RuleId rule);
  void report_progress(RuleId rule, bool is_compiling);
  void report_vm_time();

  CompiledProgram::Ptr program_;
  Limits limits_;
  Hooks hooks_;
  Clock::time_point limits_start_;
  bool may_restart_ = true;
  bool has_claimed_io_ = false;

  bool is_on_vm_ = false;
  bool has_run_on_vm_ = false;  // Since `program_` last changed.
  std::uint64_t steps_ = 0;
  std::optional<Clock::time_point> run_start_;  // Set during a run.
  Seconds finished_runs_time_{};
  Seconds reported_vm_time_{};                   // How much of running_time() Tiering::add_vm_time() has been given.
  std::optional<Seconds> earlier_compile_time_;  // Compiling the code that relied on sorts, once it is replaced.
  std::size_t earlier_memory_ = 0;               // The most memory that any replaced context used.

  // Each of these refers to those before it, so the order matters.
  std::unique_ptr<Context> context_;
  std::unique_ptr<Engine> engine_;
  std::unique_ptr<Ticker> ticker_;
};

}  // namespace pleach::internal::exec

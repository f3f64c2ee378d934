// One thread's use of a CompiledProgram: a context for its terms, an engine, and the limits that its runs must keep to.
//
// Native code takes over as soon as it is ready, even in the middle of a run. If code that relies on sorts meets a term
// that it cannot hold, the session replaces its context, and more general code reduces that term and all later ones.
// The numbers of symbols stay the same in the new context.
#pragma once

#include "exec/compiled_program.hpp"

namespace pleach::internal::vm {
class Interpreter;
}

namespace pleach::internal::exec {

class Ticker;

class Session {
 public:
  /// If `program` is small and for the native engine, blocks until its code is compiled. Throws Error.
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
  /// `on_result` sees the result while the run's
  /// tables and dynamic rules still exist. Throws Error if the strategy fails or reaches a limit, and primitives::Exit
  /// if the program calls `exit`.
  [[nodiscard]] Term run(SymbolId strategy, const std::function<Term(primitives::Host&)>& make_input,
                         const std::function<void(primitives::Host&, Word)>& on_result = {});

  /// Whether an Error from run() is ordinary failure, as against a failed `with`, a limit or another error.
  [[nodiscard]] bool is_plain_failure(const Error& failure) const;

  /// Whether the program has read its input and written its result itself, as `io-wrap` does.
  [[nodiscard]] bool has_claimed_io() const { return has_claimed_io_; }

  // For both kinds of program.

  /// With the native engine, waits until the code that has become hot is compiled, or until the time limit. Call it
  /// after the last run of a job. Throws Error if the compiler fails.
  void catch_up();

  /// Makes the limits on time and steps count from now.
  void restart_limits();

  /// Throws Error if the time limit has passed. Call it during long work on a result, such as printing it.
  void check_time(RuleId rule = no_rule) const;

  /// Frees the terms of a run that a limit or an exception has stopped. Call it before the next run. `roots` must list
  /// all the terms of the context that the caller still holds.
  void recover(std::span<const Word> roots);

  [[nodiscard]] Context& context() { return *context_; }
  [[nodiscard]] bool is_on_vm() const { return interpreter_ != nullptr && linked_ == nullptr; }

  /// The time that all runs so far have taken.
  [[nodiscard]] Seconds running_time() const;
  [[nodiscard]] api::Statistics statistics() const;

 private:
  friend class StrategyRun;

  void start_context();
  void start_engine();
  void link_latest_code();
  void fall_back(SortsDoNotHold problem);
  void execute(const std::function<void(Engine&)>& work);
  [[nodiscard]] bool is_out_of_time() const;
  void count_step(RuleId rule);
  void sample_activity(std::chrono::milliseconds time) const;
  void on_tick(RuleId rule);
  void report_progress(RuleId rule, bool is_compiling);

  CompiledProgram::Ptr program_;
  Limits limits_;
  Hooks hooks_;
  Clock::time_point limits_start_;
  bool has_claimed_io_ = false;

  bool has_run_on_vm_ = false;  // A run has started without native code, since `program_` last changed.
  std::uint64_t steps_ = 0;
  std::optional<Clock::time_point> run_start_;  // Set during a run.
  Seconds finished_runs_time_{};
  std::optional<Seconds> earlier_compile_time_;  // Compiling the code that relied on sorts, once it is replaced.
  std::size_t earlier_memory_ = 0;               // The most memory that any replaced context used.

  // Each of these refers to those before it, so the order matters.
  std::unique_ptr<Context> context_;
  std::unique_ptr<Engine> engine_;
  vm::Interpreter* interpreter_ = nullptr;  // `engine_`, unless that is the stepper.
  const detail::Module* linked_ = nullptr;  // The native code that it uses.
  std::unique_ptr<Ticker> ticker_;
};

}  // namespace pleach::internal::exec

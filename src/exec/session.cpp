#include "exec/session.hpp"

#include <ctime>

#include "engines/vm/interpreter.hpp"
#include "exec/strategy_run.hpp"
#include "exec/ticker.hpp"
#include "runtime/transfer.hpp"
#include "support/render.hpp"

namespace pleach::internal::exec {
namespace {

constexpr std::chrono::milliseconds tick_interval{10};

/// Thrown to stop waiting for the compiler.
struct TimeIsUp {};

}  // namespace

Session::Session(CompiledProgram::Ptr program, const Limits& limits, Hooks hooks)
    : program_(std::move(program)),
      limits_(limits),
      hooks_(std::move(hooks)),
      limits_start_(limits.start.value_or(Clock::now())) {
  program_->tiering().prepare([this] { report_progress(no_rule, true); });
  start_context();
}

Session::~Session() = default;

void Session::start_context() {
  auto fresh = std::make_unique<Context>(program_->program(), limits_.max_memory);
  if (context_) {
    fresh->symbols() = context_->symbols();
    earlier_memory_ = std::max(earlier_memory_, context_->budget().used());
  }
  ticker_.reset();
  engine_.reset();
  context_ = std::move(fresh);
  // Native code that is linked into this executable has its result caches built in, even if `memo` is disabled now.
  if (!program_->options().passes.has(ir::Pass::memo)) context_->switch_off_memos();
  context_->observe([this](RuleId rule) { on_tick(rule); });
  start_engine();
  ticker_ = std::make_unique<Ticker>(tick_interval, [this, last = std::clock()]() mutable {
    // A run that waits for input uses no time that native code could save.
    const std::clock_t now = std::clock();
    const Seconds used(static_cast<double>(now - std::exchange(last, now)) / CLOCKS_PER_SEC);
    sample_activity(std::min(tick_interval, std::chrono::round<std::chrono::milliseconds>(used)));
    context_->interrupt();
  });
}

/// Called by the ticker's thread. The members that it reads change only while there is no ticker.
void Session::sample_activity(std::chrono::milliseconds time) const {
  const vm::Activity activity = interpreter_ != nullptr ? interpreter_->activity() : vm::Activity::idle;
  if (activity == vm::Activity::bytecode) program_->tiering().add_vm_time(time);
  if (activity == vm::Activity::native_code) program_->tiering().add_native_time(time);
}

void Session::start_engine() {
  if (const ir::RuleSystem* rules = program_->stepped_rules()) {
    auto stepper = std::make_unique<Stepper>(*rules, *context_, program_->options().strategy,
                                             [this](RuleId rule) { count_step(rule); });
    if (limits_.stop_after) stepper->stop_after(*limits_.stop_after);
    engine_ = std::move(stepper);
    return;
  }
  auto interpreter = std::make_unique<vm::Interpreter>(program_->module(), *context_, program_->tiering().profile());
  interpreter_ = interpreter.get();
  engine_ = std::move(interpreter);
  linked_ = nullptr;
  link_latest_code();
}

void Session::link_latest_code() {
  const detail::Module* code = program_->tiering().code();
  if (code != std::exchange(linked_, code)) interpreter_->link(*code);
}

void Session::catch_up() {
  try {
    program_->tiering().catch_up([this] {
      if (hooks_.on_progress) hooks_.on_progress({.is_compiling = true});
      if (is_out_of_time()) throw TimeIsUp();
    });
  } catch (const TimeIsUp&) {
    // The job is done, so this is no error. The compiler is left behind.
  }
}

void Session::fall_back(SortsDoNotHold problem) {
  CompiledProgram::Ptr general = program_->fallback_for(problem);
  // Change nothing until the new code is ready, so that the session is still usable if the wait throws.
  general->tiering().prepare([this] { report_progress(no_rule, true); });
  earlier_compile_time_ = statistics().compiling;
  ticker_.reset();
  engine_.reset();
  program_ = std::move(general);
  has_run_on_vm_ = false;
  start_context();
}

void Session::execute(const std::function<void(Engine&)>& work) {
  program_->tiering().poll();
  link_latest_code();
  has_run_on_vm_ |= is_on_vm();
  run_start_ = Clock::now();
  const auto stop_clock = [](Session* self) {
    self->finished_runs_time_ = self->running_time();
    self->run_start_.reset();
    if (self->interpreter_ != nullptr) self->interpreter_->set_idle();
  };
  const std::unique_ptr<Session, decltype(stop_clock)> clock(this, stop_clock);
  work(*engine_);
}

std::vector<FlatTerm> Session::import_terms(TermList list) { return renumber(std::move(list), context_->symbols()); }

Term Session::reduce(FlatView term) {
  std::optional<Term> result;
  while (!result) {
    try {
      execute([&](Engine& engine) { result = context_->reduce(engine, term); });
    } catch (const SortsDoNotHold& problem) {
      fall_back(problem);
    }
  }
  return std::move(*result);
}

Term Session::reduce_into(Context& home, const FlatTerm& term) {
  const Term result = reduce(import_terms({home.symbols(), {term}})[0]);
  return copy_between(*context_, result.word(), home);
}

Term Session::run(SymbolId strategy, const std::function<Term(primitives::Host&)>& make_input,
                  const std::function<void(primitives::Host&, Word)>& on_result) {
  std::optional<Term> result;
  execute([&](Engine& engine) {
    StrategyRun current(*this, strategy);
    std::exception_ptr failure;
    try {
      result = current.apply(engine, make_input(current.host()));
      if (on_result) on_result(current.host(), result->word());
    } catch (...) {
      failure = std::current_exception();
    }
    // The program's buffered output is written even if it failed. That can throw, so no destructor does it.
    current.host().finish();
    if (failure) std::rethrow_exception(failure);
  });
  return std::move(*result);
}

bool Session::is_plain_failure(const Error& failure) const {
  return failure.diagnostic().code == Code::failed && !context_->is_aborting;
}

void Session::count_step(RuleId rule) {
  if (steps_ == limits_.max_steps) {
    const std::string what = formatted("the limit of {} was reached", counted(steps_, "step"));
    throw Error(context_->error_in(rule, Code::step_limit, what).help("--max-steps sets the limit"));
  }
  ++steps_;
  if (hooks_.on_step) hooks_.on_step(rule, steps_);
}

void Session::on_tick(RuleId rule) {
  report_progress(rule, program_->tiering().is_compiling());
  program_->tiering().poll();
  link_latest_code();
}

void Session::report_progress(RuleId rule, bool is_compiling) {
  if (hooks_.on_progress) {
    api::Progress progress{.is_compiling = is_compiling, .memory = context_ ? context_->budget().used() : 0};
    if (rule != no_rule) progress.place = [&] { return printable(place_of(context_->program().rules[rule].span)); };
    hooks_.on_progress(progress);
  }
  check_time(rule);
}

Seconds Session::running_time() const {
  return finished_runs_time_ + (run_start_ ? Clock::now() - *run_start_ : Seconds());
}

void Session::restart_limits() {
  limits_start_ = Clock::now();
  steps_ = 0;
}

bool Session::is_out_of_time() const { return limits_.timeout && Clock::now() - limits_start_ >= *limits_.timeout; }

void Session::check_time(RuleId rule) const {
  if (!is_out_of_time()) return;
  const std::string what = time_limit_reached(*limits_.timeout);
  throw Error(with_time_help(context_ ? context_->error_in(rule, Code::time_limit, what)
                                      : error(Code::time_limit, {}, "{} while the rules were being compiled", what)));
}

void Session::recover(std::span<const Word> roots) {
  engine_->release_stack();
  context_->recover(roots);
}

api::Statistics Session::statistics() const {
  const bool is_stepped = program_->stepped_rules() != nullptr;
  api::Statistics result{.engine = is_stepped ? "stepper" : engine_name(has_run_on_vm_, !is_on_vm()),
                         .compiling = earlier_compile_time_,
                         .running = running_time(),
                         .memory = std::max(earlier_memory_, context_->budget().used())};
  if (is_stepped || program_->options().counts_steps) result.steps = steps_;
  if (const std::optional<Seconds> time = program_->tiering().compile_time()) {
    result.compiling = *time + result.compiling.value_or(Seconds());
  }
  return result;
}

}  // namespace pleach::internal::exec

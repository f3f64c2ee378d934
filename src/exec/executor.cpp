#include "exec/executor.hpp"

#include "engines/native/native_code.hpp"
#include "engines/vm/interpreter.hpp"
#include "exec/ticker.hpp"
#include "support/render.hpp"

namespace pleach::internal {
namespace {

using namespace std::chrono_literals;

constexpr auto tick_interval = 10ms;
constexpr auto compile_after = 200ms;

/// Ends a run of the VM that native code will do better.
struct NativeCodeReady {};

}  // namespace

Executor::Executor(ReduceSettings settings) : settings_(std::move(settings)) {
  if (settings_.max_steps) statistics_.steps = 0;
}

Executor::~Executor() = default;

void Executor::load(ir::Module module) {
  engine_.reset();
  native_code_.reset();
  compile_start_.reset();
  statistics_.engine = {};
  module_ = std::move(module);
  // A watch holds terms of its context, and takes longer than either engine does.
  if (module_.program->detail != trace::Detail::nothing && settings_.engine == EngineChoice::automatic) {
    settings_.engine = EngineChoice::vm;
  }
  if (settings_.engine != EngineChoice::vm && settings_.linked_code == nullptr) prepare_native_code();
  start_context();
}

void Executor::load_stepped(ir::RuleSystem system) {
  Program program = system.program();
  program.detail = settings_.detail;
  if (program.detail != trace::Detail::nothing) program.watched = SteppedSites::describe(system);
  module_.program = std::make_shared<const Program>(std::move(program));
  stepped_system_ = std::move(system);
  statistics_.steps = 0;
  start_context();
}

void Executor::prepare_native_code() {
  try {
    native_code_ = std::make_unique<native::NativeCode>(module_);
  } catch (const Error&) {
    if (settings_.engine == EngineChoice::native) throw;
  }
  if (settings_.engine != EngineChoice::native) return;
  while (native_code_->module() == nullptr) {
    advance_native_code();
    check_in(no_rule);
    std::this_thread::sleep_for(2ms);
  }
}

void Executor::advance_native_code() {
  if (!compile_start_) compile_start_ = Clock::now();
  native_code_->advance();
  if (native_code_->module() == nullptr) return;
  statistics_.compiling = statistics_.compiling.value_or(Seconds()) + (Clock::now() - *compile_start_);
  compile_start_.reset();
}

void Executor::start_context() {
  auto fresh = std::make_unique<Context>(module_.program, settings_.max_memory);
  if (context_) fresh->symbols() = context_->symbols();
  if (context_) statistics_.memory = std::max(statistics_.memory, context_->budget().used());
  ticker_.reset();
  engine_.reset();
  context_ = std::move(fresh);
  if (!settings_.uses_memos) context_->switch_off_memos();
  context_->observe([this](RuleId rule) { attend(rule); });
  engine_ = make_engine();
  ticker_ = std::make_unique<Ticker>(tick_interval, [context = context_.get()] { context->interrupt(); });
}

std::unique_ptr<Engine> Executor::make_engine() {
  if (stepped_system_) {
    statistics_.engine = "stepper";
    auto stepper = std::make_unique<Stepper>(*stepped_system_, *context_, settings_.strategy,
                                             [this](RuleId rule) { count_step(rule); });
    if (settings_.stop_after) stepper->stop_after(*settings_.stop_after);
    return stepper;
  }
  const detail::Module* linked = module_.relies_on_sorts() ? settings_.linked_sorted_code : settings_.linked_code;
  if (const detail::Module* code = native_code_ ? native_code_->module() : linked) {
    statistics_.engine = statistics_.engine.empty() ? "native" : "vm, then native";
    return std::make_unique<native::NativeEngine>(*code, *context_);
  }
  statistics_.engine = "vm";
  return std::make_unique<vm::Interpreter>(module_, *context_);
}

void Executor::execute(const std::function<void(Engine&)>& work) {
  if (statistics_.engine == "vm" && native_code_ && native_code_->module() != nullptr) engine_ = make_engine();
  reducing_since_ = Clock::now();
  const SymbolId known_symbols = context_->symbols().size();
  for (;;) {
    try {
      work(*engine_);
      statistics_.running = time_reducing();
      reducing_since_.reset();
      return;
    } catch (const NativeCodeReady&) {
      // A fresh name differs from all symbols, so those of the first attempt would change the result.
      start_context();
      context_->symbols().truncate(known_symbols);
    } catch (const SortsDoNotHold&) {
      statistics_.running = time_reducing();
      reducing_since_.reset();
      throw;
    }
  }
}

Seconds Executor::time_reducing() const {
  return statistics_.running + (reducing_since_ ? Clock::now() - *reducing_since_ : Seconds());
}

void Executor::count_step(RuleId rule) {
  if (statistics_.steps == settings_.max_steps) {
    throw Error(context_
                    ->error_in(rule, Code::step_limit,
                               formatted("the limit of {} was reached", counted(*statistics_.steps, "step")))
                    .help("--max-steps sets the limit"));
  }
  ++*statistics_.steps;
  if (settings_.on_step) settings_.on_step(rule, *statistics_.steps);
}

void Executor::attend(RuleId rule) {
  check_in(rule);
  if (!native_code_ || native_code_->module() != nullptr || time_reducing() < compile_after) return;
  try {
    advance_native_code();
  } catch (const Error&) {
    // Nobody asked for native code, and the VM gives the same result.
    native_code_.reset();
    compile_start_.reset();
    return;
  }
  if (native_code_->module() != nullptr && settings_.may_restart) throw NativeCodeReady();
}

void Executor::check_in(RuleId rule) {
  if (settings_.on_progress) {
    api::Progress progress{.is_compiling = compile_start_.has_value(),
                           .memory = context_ ? context_->budget().used() : 0};
    if (rule != no_rule) progress.place = [&] { return printable(place_of(module_.program->rules[rule].span)); };
    settings_.on_progress(progress);
  }
  check_time(rule);
}

void Executor::recover(std::span<const Word> roots) {
  engine_->release_stack();
  context_->recover(roots);
}

void Executor::restart_limits() {
  start_ = Clock::now();
  if (statistics_.steps) statistics_.steps = 0;
}

void Executor::check_time(RuleId rule) const {
  if (!settings_.timeout || Clock::now() - start_ < *settings_.timeout) return;
  const std::string what = time_limit_reached(*settings_.timeout);
  throw Error(with_time_help(context_ ? context_->error_in(rule, Code::time_limit, what)
                                      : error(Code::time_limit, {}, "{} while the rules were being compiled", what)));
}

api::Statistics Executor::statistics() const {
  api::Statistics result = statistics_;
  result.running = time_reducing();
  result.memory = std::max(result.memory, context_->budget().used());
  return result;
}

}  // namespace pleach::internal

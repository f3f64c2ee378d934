// What running any program needs: an engine, a context for it, and the limits that it is held to.
//
// `automatic` takes cached native code if there is some. Otherwise it starts the VM, and once that has run
// for a while, compiles beside it. When the code is ready, work that has had no effects simply starts again,
// in a fresh context. Other work goes on in the VM, and leaves the code in the cache for the next run.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <pleach/engine/api.hpp>

#include "engines/stepper/stepper.hpp"
#include "ir/compile.hpp"
#include "platform/resources.hpp"
#include "primitives/host.hpp"

namespace pleach::internal {

namespace native {
class NativeCode;
}
class Ticker;

enum class EngineChoice { automatic, vm, native };

using api::Seconds;

struct ReduceSettings {
  EngineChoice engine = EngineChoice::automatic;
  Strategy strategy = Strategy::innermost;
  ir::Passes passes = {};
  std::optional<std::uint64_t> max_steps = {};  // Like the time, for all terms together.
  std::optional<Seconds> timeout = {};
  std::optional<std::chrono::steady_clock::time_point> start = {};  // Of the time, if that is earlier than now.
  std::size_t max_memory = default_memory_cap();

  /// Code that is part of this executable, in place of an engine.
  const detail::Module* linked_code = nullptr;
  const detail::Module* linked_sorted_code = nullptr;

  /// For linked code, which has its memos whatever `passes` says.
  bool uses_memos = true;

  /// For a rewrite system: the only symbols with rules that its terms will hold, if that is known.
  std::optional<std::vector<SymbolId>> entries = {};

  /// Off where terms of the context live on outside it. Native code then takes over between two pieces of work.
  bool may_restart = true;

  /// For a rewrite system. A Stratego program is compiled with its sites.
  trace::Detail detail = trace::Detail::nothing;

  /// For a rewrite system: each term gets this many steps, and is then the result as it stands.
  std::optional<std::uint64_t> stop_after = {};

  /// Off, a Stratego program ends with an error when it touches the file system.
  bool allows_files = true;

  /// In place of the process's own.
  primitives::StandardOutputs outputs = {};

  /// Told each rule that fires, and the number of that step.
  std::function<void(RuleId, std::uint64_t)> on_step = {};

  /// Called many times a second during long work. It may throw, to stop the work.
  std::function<void(const api::Progress&)> on_progress = {};
};

class Executor {
 public:
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;

  /// Throws Error if time is up. For long work on a result, such as printing it.
  void check_time(RuleId rule = no_rule) const;

  /// The limits on time and steps count from now.
  void restart_limits();

  /// After work that was abandoned, frees what it held. `roots` are all the terms that are held outside the context.
  void recover(std::span<const Word> roots);

  [[nodiscard]] Context& context() { return *context_; }
  [[nodiscard]] api::Statistics statistics() const;

 protected:
  explicit Executor(ReduceSettings settings);
  ~Executor();

  [[nodiscard]] const ReduceSettings& settings() const { return settings_; }

  /// With the native engine, returns once the code is compiled. Any earlier module and its context go. Throws Error.
  void load(ir::Module module);

  /// In place of load(), for rules that are run as written.
  void load_stepped(ir::RuleSystem system);

  /// Runs `work`, and runs it again in a fresh context if native code takes over.
  void execute(const std::function<void(Engine&)>& work);

  /// The work has had an effect that must not be had twice.
  void forbid_restart() { settings_.may_restart = false; }

  void count_step(RuleId rule);

 private:
  using Clock = std::chrono::steady_clock;

  void prepare_native_code();
  void advance_native_code();
  void start_context();
  std::unique_ptr<Engine> make_engine();
  [[nodiscard]] Seconds time_reducing() const;
  void check_in(RuleId rule);
  void attend(RuleId rule);

  ReduceSettings settings_;
  Clock::time_point start_ = settings_.start.value_or(Clock::now());
  std::optional<ir::RuleSystem> stepped_system_;  // When the stepper runs; otherwise there is a module.
  ir::Module module_;
  std::unique_ptr<native::NativeCode> native_code_;  // Null when there will be none.
  std::optional<Clock::time_point> compile_start_;
  std::optional<Clock::time_point> reducing_since_;
  api::Statistics statistics_;

  // Each depends on those before it.
  std::unique_ptr<Context> context_;
  std::unique_ptr<Engine> engine_;
  std::unique_ptr<Ticker> ticker_;
};

}  // namespace pleach::internal

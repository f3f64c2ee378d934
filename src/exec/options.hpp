// What a caller chooses about running a program: how it is compiled, the limits of a session, and its callbacks.
#pragma once

#include <pleach/engine/api.hpp>

#include "engines/stepper/stepper.hpp"
#include "ir/compile.hpp"
#include "platform/resources.hpp"
#include "primitives/host.hpp"
#include "stratego/program_files.hpp"

namespace pleach::internal::exec {

using api::Seconds;
using Clock = std::chrono::steady_clock;
using EngineChoice = api::Engine;

/// Everything that decides which code runs. Sessions can share a program if they agree on these.
struct CompileOptions {
  EngineChoice engine = EngineChoice::automatic;
  ir::Passes passes = {};

  /// Whether the code counts its steps. Limits::max_steps, Limits::stop_after and Hooks::on_step need that.
  bool counts_steps = false;

  /// Which events the code reports for a trace.
  trace::Detail detail = trace::Detail::nothing;

  /// For a rewrite system: which redex is rewritten first.
  Strategy strategy = Strategy::innermost;

  /// For a rewrite system: the symbols that occur in its input terms, if known. Code that they cannot reach is dropped.
  std::optional<std::vector<SymbolId>> entries = {};

  /// How many threads will run the program at once. With several, the automatic engine waits longer to compile.
  unsigned threads = 1;

  /// Whether a compiler may go on after the program has been destroyed.
  bool leaves_compiler = false;

  /// Whether a rewrite system must run on the stepper.
  [[nodiscard]] bool needs_stepper() const {
    return strategy == Strategy::outermost || counts_steps || detail != trace::Detail::nothing;
  }
};

struct Limits {
  // The limits on steps and time cover all the runs of a session, until Session::restart_limits().
  std::optional<std::uint64_t> max_steps = {};
  std::optional<Seconds> timeout = {};

  /// When `timeout` begins to count. The default is when the session is created.
  std::optional<Clock::time_point> start = {};

  std::size_t max_memory = default_memory_cap();

  /// For a rewrite system: stop rewriting a term after this many steps, and return it as it then stands.
  std::optional<std::uint64_t> stop_after = {};

  /// If false, a primitive that uses the file system ends the run with an error.
  bool allows_files = true;
};

/// Callbacks that a session calls on its own thread. An exception from one ends the run, and reaches the caller.
struct Hooks {
  /// Called about a hundred times a second during long work.
  std::function<void(const api::Progress&)> on_progress = {};

  /// Called for each rewrite step, with the rule and the number of the step.
  std::function<void(RuleId, std::uint64_t)> on_step = {};

  /// Runs the external strategy with this index. See primitives::Services::call_external.
  std::function<Word(std::size_t index, Word terms)> call_external = {};

  /// Collects what the program writes to stdout and stderr.
  primitives::StandardOutputs outputs = {};
};

// These convert the public API's options to the internal ones. The first two throw Error if a pass to disable does not
// exist.

[[nodiscard]] ir::Passes passes_of(const api::ProgramOptions& program);
[[nodiscard]] CompileOptions compile_options(const api::ProgramOptions& program, const api::ContextOptions& context,
                                             trace::Detail detail = trace::Detail::nothing);
[[nodiscard]] Limits limits_of(const api::ContextOptions& context);
[[nodiscard]] stratego::Location location_of(std::string path, const api::ProgramOptions& program, Source main = {});

/// Sorts the rules of `system`, which must be in the order of their text, into the `order` in which they are tried.
void apply_order(api::Order order, ir::RuleSystem& system);

}  // namespace pleach::internal::exec

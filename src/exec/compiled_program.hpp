// A rewrite system or a Stratego program that is ready to run. Any number of threads may share it, each through a
// Session of its own.
//
// What it computes never changes. Two things are added on demand, under locks: its native code (see tiering.hpp), and
// the fallback for code that relies on sorts.
#pragma once

#include <map>

#include "exec/tiering.hpp"

namespace pleach::internal::exec {

/// The native code that `pleach compile` has linked into this executable.
struct LinkedCode {
  const detail::Module* general = nullptr;
  const detail::Module* sorted = nullptr;  // The variant that relies on sorts, if there is one.
  ir::Passes passes = {};                  // The optimisations that both variants were compiled with.
};

class CompiledProgram {
 public:
  using Ptr = std::shared_ptr<const CompiledProgram>;

  // These two make a CompiledProgram, without starting the C++ compiler. `linked` is native code for the same rules
  // that is already in this executable. They throw Error if the native engine is chosen and there is no compiler.

  [[nodiscard]] static Ptr from_rules(ir::RuleSystem system, const CompileOptions& options,
                                      const std::optional<LinkedCode>& linked = {});

  /// The front end must have compiled `module` with the passes, `counts_steps` and `detail` of `options`.
  [[nodiscard]] static Ptr from_strategies(std::shared_ptr<const ir::Module> module, const CompileOptions& options,
                                           const std::optional<LinkedCode>& linked = {});
  [[nodiscard]] static Ptr from_strategies(ir::Module module, const CompileOptions& options) {
    return from_strategies(std::make_shared<const ir::Module>(std::move(module)), options);
  }

  [[nodiscard]] const CompileOptions& options() const { return options_; }
  [[nodiscard]] const std::shared_ptr<const Program>& program() const { return module_->program; }
  [[nodiscard]] Tiering& tiering() const { return *tiering_; }

  /// The IR, for the VM. It has no functions if the stepper runs the program.
  [[nodiscard]] const ir::Module& module() const { return *module_; }

  /// The rules as written, if they run on the stepper, and otherwise null. Only the stepper can rewrite outermost,
  /// count rewrite steps, or trace a rewrite system.
  [[nodiscard]] const ir::RuleSystem* stepped_rules() const {
    return options_.needs_stepper() && !program()->has_strategies ? &system_ : nullptr;
  }

  /// The primitives that the code calls, in the order of Program::primitives.
  [[nodiscard]] std::span<const primitives::Primitive* const> primitives() const { return primitives_; }

  /// Returns the same rules compiled so that they can hold the term on which this program's code has thrown `problem`.
  /// They have nodes for a chain that was too long, and otherwise do without the `sorts` pass.
  [[nodiscard]] Ptr fallback_for(SortsDoNotHold problem) const;

 private:
  CompiledProgram(CompileOptions options, std::optional<LinkedCode> linked)
      : options_(std::move(options)), linked_(linked) {}

  void set_module(std::shared_ptr<const ir::Module> module);

  CompileOptions options_;
  std::optional<LinkedCode> linked_;
  ir::RuleSystem system_;  // Kept only for the stepper, or for fallback_for().
  std::shared_ptr<const ir::Module> module_;
  std::vector<const primitives::Primitive*> primitives_;
  std::unique_ptr<Tiering> tiering_;

  mutable std::mutex fallback_mutex_;
  mutable std::map<SortId, Ptr> fallbacks_;  // By SortsDoNotHold::chain.
};

/// Whether a Stratego program can reach `io-wrap` or a similar strategy, which reads `-i` and `-o` from the program's
/// own arguments.
[[nodiscard]] bool may_claim_io(const Program& program);

/// Returns what `--stats` shows as the engine: "vm", "native" or "vm, then native".
[[nodiscard]] std::string_view engine_name(bool has_run_on_vm, bool has_native_code);

}  // namespace pleach::internal::exec

// The implementation of the public Program: the output of a front end, which is compiled when a context needs it.
#pragma once

#include <variant>

#include "api/errors.hpp"
#include "exec/compiled_program.hpp"
#include "stratego/compile.hpp"
#include "trs/spec.hpp"

namespace pleach::api::detail {

/// What `pleach compile` has built into an executable.
struct BuiltIn {
  std::vector<Source> sources = {};  // If there are any, they are read in place of files.
  std::optional<exec::LinkedCode> code = {};
};

class LoadedProgram : public std::enable_shared_from_this<LoadedProgram> {
 public:
  /// Runs the front end on the file at `path`. If `main` is not null, it is used as that file's text. Throws Error.
  LoadedProgram(const std::string& path, const Source& main, ProgramOptions options, BuiltIn built_in = {});

  [[nodiscard]] static const std::shared_ptr<const LoadedProgram>& of(const Program& handle) { return handle.loaded_; }
  [[nodiscard]] static Program handle(std::shared_ptr<const LoadedProgram> loaded) {
    return Program(std::move(loaded));
  }

  [[nodiscard]] bool is_stratego() const { return std::holds_alternative<stratego::Compiled>(code_); }
  [[nodiscard]] const ProgramOptions& options() const { return options_; }
  [[nodiscard]] const std::vector<Message>& warnings() const { return warnings_; }

  /// All the files that were read. The main file comes first.
  [[nodiscard]] const std::vector<Source>& sources() const;
  [[nodiscard]] const std::string& path() const { return sources()[0]->path; }

  /// Returns the rewrite rules. Throws Error for a Stratego program.
  [[nodiscard]] const trs::Spec& rules() const;

  /// Returns the IR of a Stratego program, without tracing or step counting. Throws Error for a rewrite system.
  [[nodiscard]] const ir::Module& strategies() const;

  /// Compiles the program for one job. For `entries`, see exec::CompileOptions.
  [[nodiscard]] exec::CompiledProgram::Ptr compile(const ContextOptions& context, trace::Detail detail = {},
                                                   std::optional<std::vector<SymbolId>> entries = {}) const;

  /// Compiles the program for a Context. Contexts that exist at the same time and need the same code share the result,
  /// so the C++ compiler runs only once for them.
  [[nodiscard]] exec::CompiledProgram::Ptr compile_shared(const ContextOptions& context) const;

  /// Returns the C++ strategy at position `index` in ProgramOptions::externals, which is how generated code names it.
  [[nodiscard]] const External& external(std::size_t index) const;

 private:
  using CodeKey = std::tuple<Engine, Redex, bool>;  // The bool is whether the code counts steps.

  [[nodiscard]] stratego::CompileSettings stratego_settings() const;
  [[nodiscard]] trs::Spec load_rules(const std::string& path, const Source& main, Diagnostics& diagnostics) const;

  ProgramOptions options_;
  BuiltIn built_in_;
  std::variant<stratego::Compiled, trs::Spec> code_;
  std::vector<Message> warnings_;

  mutable std::mutex shared_mutex_;
  mutable std::map<CodeKey, std::weak_ptr<const exec::CompiledProgram>> shared_;
};

}  // namespace pleach::api::detail

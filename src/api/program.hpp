// What stands behind a Program.
#pragma once

#include <variant>

#include "api/errors.hpp"
#include "exec/executor.hpp"
#include "stratego/compile.hpp"
#include "trs/spec.hpp"

namespace pleach::api::detail {

/// What a standalone executable has built in.
struct BuiltIn {
  std::vector<Source> sources = {};  // If there are any, they stand in for the file system.
  const pleach::detail::Module* code = nullptr;
  ir::Passes passes = {};  // Those that made the code.
  const pleach::detail::Module* sorted_code = nullptr;
};

struct Loaded {
  std::variant<trs::Spec, stratego::Compiled> code;
  ProgramOptions options;
  BuiltIn built_in;
  std::vector<Message> warnings = {};

  [[nodiscard]] bool is_stratego() const { return std::holds_alternative<stratego::Compiled>(code); }

  /// The main file first.
  [[nodiscard]] const std::vector<Source>& sources() const;

  // These throw Error for a program of the other kind.
  [[nodiscard]] const trs::Spec& rules() const;
  [[nodiscard]] ir::Module strategies(bool counts_steps = false, trace::Detail detail = {}) const;

  [[nodiscard]] ReduceSettings settings(const ContextOptions& context) const;

  /// For the external strategies of the options.
  [[nodiscard]] const External& external(std::size_t index) const;
};

struct Access {
  /// Reads the main file from `main`, if that is not null.
  [[nodiscard]] static Program load(const std::string& path, const Source& main, ProgramOptions options,
                                    BuiltIn built_in = {});
  [[nodiscard]] static const std::shared_ptr<const Loaded>& loaded(const Program& program) { return program.loaded_; }
};

[[nodiscard]] ir::Passes passes_of(const ProgramOptions& options);
[[nodiscard]] ReduceSettings settings_of(const ProgramOptions& program, const ContextOptions& context);

}  // namespace pleach::api::detail

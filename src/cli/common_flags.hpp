// The flags that several commands share, and the job options that they set.
#pragma once

#include <pleach/engine/jobs.hpp>

#include "ag/options.hpp"
#include "cli/console.hpp"
#include "cli/flags.hpp"

namespace pleach::internal::cli {

constexpr const char* any_program_file = "Rules in REC (.rec), Tram (.trm) or ARI (.ari), or Stratego (.str, .str2)";

/// The options of any command that runs rules.
struct RunOptions {
  api::ProgramOptions program = {};
  api::ContextOptions context = {};
  bool show_statistics = false;
};

void add_order_flag(Flags& flags, api::ProgramOptions& program);
void add_disable_flag(Flags& flags, api::ProgramOptions& program);
void add_memo_flag(Flags& flags, api::ProgramOptions& program);
void add_strategy_flag(Flags& flags, api::ContextOptions& context);
void add_include_flag(Flags& flags, std::vector<std::string>& folders);
void add_main_flag(Flags& flags, std::string& main);
void add_format_flags(Flags& flags, std::optional<api::Format>& from, std::optional<api::Format>& to);
void add_attribute_grammar_flags(Flags& flags, ag::Options& grammar);
/// Declares `--grammar` and `--start`, and returns the first.
Flag add_grammar_flags(Flags& flags, api::ProgramOptions& program, const std::string& help);

/// Declares `--max-memory` and `--timeout`.
void add_resource_flags(Flags& flags, api::ContextOptions& context);
void add_limit_flags(Flags& flags, RunOptions& run);
/// Declares `--engine`, `--disable`, and the flags of add_limit_flags().
void add_engine_flags(Flags& flags, RunOptions& run);
/// Declares `--order`, `--strategy`, and the flags of add_engine_flags().
void add_reduction_flags(Flags& flags, RunOptions& run);

/// These declare the flags for the input and output of `reduce` and of `run`.
void add_job_flags(Flags& flags, api::ReduceJob& job);
void add_job_flags(Flags& flags, api::RunJob& job);

/// Returns options that send a job's warnings, progress and statistics to the console. `activity` is the word that
/// starts the progress line, such as "reducing".
[[nodiscard]] api::JobOptions job_options(const RunOptions& run, std::string activity, Console& console);
/// Like job_options(), for a command that is a single job. The watchdog then applies the limits to the whole process,
/// so they cover loading the program too.
[[nodiscard]] api::JobOptions enforced_options(const RunOptions& run, std::string activity, Console& console);
[[nodiscard]] api::Program with_warnings_shown(api::Program program, Console& console);

}  // namespace pleach::internal::cli

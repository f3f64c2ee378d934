// What each command does. They report failure by throwing; see Console::run.
#pragma once

#include "cli/console.hpp"
#include "cli/options.hpp"

namespace pleach::cli {

void run(const ReduceCommand& command, Console& console);
void run(const RunCommand& command, Console& console);
void run(const TramCommand& command, Console& console);
void run(const CheckCommand& command, Console& console);
void run(const CompileCommand& command, Console& console);
void run(const ConvertCommand& command, Console& console);
void run(const AgCommand& command, Console& console);
inline void run(NoCommand /*unused*/, Console& /*unused*/) {}

/// For a job whose warnings, progress and statistics go to the console.
[[nodiscard]] api::JobOptions job_options(const RunOptions& run, std::string activity, Console& console);
[[nodiscard]] api::Program with_warnings_shown(api::Program program, Console& console);

[[nodiscard]] std::string tram_help();

}  // namespace pleach::cli

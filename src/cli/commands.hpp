// What each command does. They report failure by throwing; see Console::run.
#pragma once

#include "cli/console.hpp"
#include "cli/options.hpp"
#include "stratego/compile.hpp"
#include "trs/spec.hpp"

namespace pleach::cli {

void run(const ReduceCommand& command, Console& console, const trs::SourceReader& read_rules = read_source);
void run(const RunCommand& command, Console& console);
void run(const TramCommand& command, Console& console);
void run(const CheckCommand& command, Console& console);
void run(const CompileCommand& command, Console& console);
void run(const ConvertCommand& command, Console& console);
void run(const AgCommand& command, Console& console);
inline void run(NoCommand /*unused*/, Console& /*unused*/) {}

// The two halves of `run`.
[[nodiscard]] stratego::Compiled compile_program(const RunCommand& command, Console& console);
void run(const RunCommand& command, stratego::Compiled program, Console& console);

[[nodiscard]] std::string tram_help();

}  // namespace pleach::cli

// The command line, as plain values. Only options.cpp sees CLI11, which is slow to compile.
#pragma once

#include <pleach/engine/jobs.hpp>
#include <string>
#include <variant>
#include <vector>

#include "ag/options.hpp"

namespace pleach::cli {

/// For whatever runs rules.
struct RunOptions {
  api::ProgramOptions program = {};
  api::ContextOptions context = {};
  bool show_statistics = false;
};

struct ReduceCommand {
  std::string file;
  api::ReduceJob job;
  RunOptions run;
};

struct RunCommand {
  std::string file;
  api::RunJob job = {};
  RunOptions run = {};
};

struct TramCommand {
  std::vector<std::string> flags;
  RunOptions run;
};

struct CheckCommand {
  std::vector<std::string> files;
  ag::Options grammar;  // Its include folders serve Stratego too.
  bool is_syntax_only = false;
};

struct AgCommand {
  std::string file;
  std::string output = "-";
  std::optional<std::string> depfile;
  std::optional<std::string> production;  // To draw.
  bool lists_copy_rules = false;
  ag::Options grammar;
};

struct CompileCommand {
  std::string file;
  std::string output;
  api::ProgramOptions program;
  std::string main = "main";
  bool emit_cpp = false;
};

struct ConvertCommand {
  api::ConvertJob job;
  bool show_statistics = false;
};

/// Help or the version has been printed.
struct NoCommand {};

using Command = std::variant<NoCommand, ReduceCommand, RunCommand, TramCommand, CheckCommand, CompileCommand,
                             ConvertCommand, AgCommand>;

// These throw Error on wrong usage.
[[nodiscard]] Command parse_command_line(int argc, char** argv);

/// For a standalone executable, which has its file and its engine built in.
[[nodiscard]] std::optional<ReduceCommand> parse_standalone_command_line(int argc, char** argv,
                                                                         const std::string& file);

/// Likewise for a Stratego program. False if help has been printed.
[[nodiscard]] bool parse_standalone_command_line(int argc, char** argv, RunCommand& command);

}  // namespace pleach::cli

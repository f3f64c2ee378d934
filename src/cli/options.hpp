// The command line, as plain values. Only options.cpp sees CLI11, which is slow to compile.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "ag/options.hpp"
#include "formats/term_format.hpp"
#include "reduce/executor.hpp"
#include "stratego/modules.hpp"

namespace pleach::cli {

/// For whatever runs rules.
struct RunOptions {
  ReduceSettings settings;
  bool by_specificity = false;
  bool show_statistics = false;
};

struct ReduceCommand {
  std::string file;
  std::vector<std::string> terms;
  std::optional<std::string> input;
  std::string output = "-";
  bool as_rules = false;
  RunOptions run;
};

struct RunCommand {
  stratego::Location program;
  std::string main = "main";
  std::string name = {};  // What the program is told that it is called, if not by its path.
  std::vector<std::string> arguments = {};
  std::optional<std::string> input = {};
  std::string output = "-";
  std::optional<Format> from = {};  // Without these, the names of the files decide.
  std::optional<Format> to = {};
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
  std::vector<std::string> include_folders;
  std::string main = "main";
  bool emit_cpp = false;
  ir::Passes passes;
  bool by_specificity = false;
};

struct ConvertCommand {
  std::string file = "-";
  std::string output = "-";
  std::optional<Format> from;  // Without these, the names of the files decide.
  std::optional<Format> to;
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

// Running other programs. Nothing of a Process outlives pleach: neither a process nor a temporary file.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

#include "platform/cleanup.hpp"
#include "platform/descriptor.hpp"
#include "platform/private_files.hpp"

namespace pleach::internal {

class Process {
 public:
  enum class Stdout { to_log, captured };

  /// Starts the program at the path `words[0]`, with the other words as its arguments and with no input. Its stderr is
  /// appended to the file at log_in(folder), and so is its stdout unless `output` is `captured`. `folder` is also its
  /// $TMPDIR, so that it leaves no file behind if it is killed. Throws Error.
  Process(std::vector<std::string> words, const ScratchFolder& folder, Stdout output = Stdout::to_log);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// Kills the process, and all that it has started, if it still runs.
  ~Process() { kill(); }

  /// Returns whether the process exited with status 0, or nothing if it is still running. Do not call this again once
  /// it has returned true or false.
  [[nodiscard]] std::optional<bool> has_succeeded();

  /// Returns what a finished process with Stdout::captured wrote to stdout. `name` is what an error message calls it.
  [[nodiscard]] std::string captured_output(std::string_view name) const;

  [[nodiscard]] static std::string log_in(const ScratchFolder& folder) { return folder.path() / "log"; }

 private:
  void kill();

  Descriptor captured_;
  int id_ = 0;  // 0 once the process has been reaped.
  Cleanup cleanup_{[this] { kill(); }};
};

/// Runs a command and waits for it, but not for the processes that it starts, which may outlive pleach. They get a
/// process group of their own, `input` as stdin, and no other file of pleach's. Throws Error.
void run_in_isolation(std::vector<std::string> words, const Descriptor& input);

/// The words of a command that runs a shell script with `argument` as its `$1`.
[[nodiscard]] std::vector<std::string> shell_command(const std::string& script, const std::string& argument);

/// Returns the start of a command line, `env -u NAME ... program`, that finds `program` in $PATH and runs it without
/// the environment variables in `variables`.
[[nodiscard]] std::vector<std::string> command_without_variables(const std::string& program,
                                                                 std::initializer_list<const char*> variables);

/// The path of an executable file. A `name` without a slash is searched for in $PATH.
[[nodiscard]] std::optional<std::string> find_program(const std::string& name);

/// The real path of the running executable.
[[nodiscard]] std::filesystem::path own_executable();

[[nodiscard]] int own_process_id();

}  // namespace pleach::internal

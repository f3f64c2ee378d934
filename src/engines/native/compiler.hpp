// Finds the user's C++ compiler, and runs it as a child process in a private folder.
#pragma once

#include <filesystem>
#include <functional>
#include <list>
#include <optional>
#include <string>
#include <vector>

#include "platform/process.hpp"

namespace pleach::internal::native {

enum class Product { loadable, executable };

/// How hard the compiler optimises. Each value is the letter of a level, as in `-O1`.
enum class Effort : char { draft = 'g', low = '1', medium = '2', full = '3' };

[[nodiscard]] inline std::string flag_for(Effort effort) { return {'-', 'O', static_cast<char>(effort)}; }

struct CompilerCommand {
  std::vector<std::string> words;  // The program and its flags.
  std::vector<std::string> libraries;

  /// Builds the command from $CXX, or else `c++`, without running it. Throws Error if there is no such program.
  [[nodiscard]] static CompilerCommand find(Product product);

  /// Writes the prelude into `folder`, and returns `words` with the flags for finding it there.
  [[nodiscard]] std::vector<std::string> prepare(const std::filesystem::path& folder) const;

  /// Returns a cache key that differs whenever the same source could compile to different code. It covers `words`, the
  /// size and modification time of each program named there, and the processor architecture.
  [[nodiscard]] std::string identity() const;
};

class Compilation {
 public:
  /// Starts the compiler at once, on as many files at a time as there are cores. Throws Error.
  Compilation(const CompilerCommand& command, const std::vector<std::string>& sources, Effort effort);
  Compilation(const Compilation&) = delete;
  Compilation& operator=(const Compilation&) = delete;

  /// Stops the compiler and every process that it has started.
  ~Compilation() = default;

  /// Returns the bytes of the shared object or executable, or nothing while the compiler runs. Throws Error if it
  /// failed.
  [[nodiscard]] std::optional<std::string> poll();

  /// Waits for the compiler, calling `meanwhile` every few milliseconds. Returns the bytes of the compiled file.
  [[nodiscard]] std::string wait(const std::function<void()>& meanwhile);

 private:
  void start_waiting_commands();
  [[noreturn]] void fail() const;

  ScratchFolder folder_;
  std::string program_;
  /// The commands still to run, taken from the back. The one at the front is the link step, and runs alone.
  std::vector<std::vector<std::string>> waiting_;
  std::list<Process> running_;
};

}  // namespace pleach::internal::native

// The user's C++ compiler, run without a shell, in a private folder, beside the calling thread.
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

struct CompilerCommand {
  std::vector<std::string> words;  // All but the files.
  std::vector<std::string> libraries;

  /// From $CXX, or else `c++`. Starts nothing. Throws Error if there is no such program.
  [[nodiscard]] static CompilerCommand find(Product product);

  /// Differs whenever the same source could give other code: the words, the programs that they name, the
  /// prelude and the kind of processor.
  [[nodiscard]] std::string identity() const;
};

class Compilation {
 public:
  /// Starts at once, with a file for each core. Throws Error.
  Compilation(const CompilerCommand& command, const std::vector<std::string>& sources);
  Compilation(const Compilation&) = delete;
  Compilation& operator=(const Compilation&) = delete;

  /// Stops the compiler and all that it has started.
  ~Compilation() = default;

  /// The file that was made, or nothing while the compiler runs. Throws Error if it failed.
  [[nodiscard]] std::optional<std::string> poll();

  /// Polls to the end, and calls `meanwhile` in between.
  [[nodiscard]] std::string wait(const std::function<void()>& meanwhile);

 private:
  void start_what_can();
  [[noreturn]] void fail() const;

  ScratchFolder folder_;
  std::string program_;
  std::vector<std::vector<std::string>> waiting_;  // The next is last. The first makes the product, and runs alone.
  std::list<Process> running_;
};

}  // namespace pleach::internal::native

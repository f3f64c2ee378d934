// `--verify`: the user's own command judges a result before pleach writes or shows it.
//
// A checker needs more than the text. javac needs the file's name, gcc the headers beside and above it, and node the
// nearest package.json. So the text is put at the file's own absolute path under a temporary folder, in which all other
// entries of the folders on that path are symbolic links to the real ones. pleach writes nothing in the user's tree.
#pragma once

#include <atomic>
#include <chrono>

#include "platform/process.hpp"
#include "platform/source_text.hpp"

namespace pleach::internal::codemod {

/// Runs the command of `--verify` on rewritten files. Each object must be used by only one thread.
class Checker {
 public:
  /// `command` is a shell command. Each run of it may take `timeout` by the wall clock. Throws Error.
  Checker(std::string_view command, std::chrono::duration<double> timeout, const std::atomic<bool>& is_cancelled);

  /// Throws Error, with the command's output as notes, unless the command accepts `result` as the text of `file`.
  /// `path` is where the file is or, for standard input, where it is assumed to be.
  void verify(const SourceText& file, const std::filesystem::path& path, std::string_view result);

 private:
  /// Runs the command on `text`, written in place of the file `real` in the temporary mirror of its folders. Returns
  /// the command's output if it fails, and nothing if it succeeds.
  std::optional<std::string> run_on(std::string_view text, const std::filesystem::path& real);
  /// Returns the temporary folder that mirrors the folder `real` with symbolic links. It is made on first use.
  std::filesystem::path mirror(const std::filesystem::path& real);

  std::string script_;
  std::chrono::duration<double> timeout_;
  const std::atomic<bool>& is_cancelled_;
  ScratchFolder scratch_;
  std::filesystem::path root_;  // The temporary folder that mirrors `/`.
};

}  // namespace pleach::internal::codemod

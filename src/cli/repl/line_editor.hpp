// Reads lines from a terminal, with editing, completion and a saved history. No other file uses libedit.
#pragma once

#include <histedit.h>

#include <memory>

#include "cli/repl/shell.hpp"

namespace pleach::internal::repl {

class LineEditor {
 public:
  explicit LineEditor(const Shell& shell);
  LineEditor(const LineEditor&) = delete;
  LineEditor& operator=(const LineEditor&) = delete;
  ~LineEditor();

  /// Reads a line, including its newline. Returns nothing at the end of the input, or if a signal interrupts it.
  [[nodiscard]] std::optional<std::string> read(std::string prompt);

 private:
  static LineEditor& of(EditLine* editor);
  unsigned char complete();
  void save_history();

  const Shell& shell_;
  std::unique_ptr<History, void (*)(History*)> history_;
  std::unique_ptr<EditLine, void (*)(EditLine*)> editor_;
  std::string prompt_;
  std::string history_path_;
};

}  // namespace pleach::internal::repl

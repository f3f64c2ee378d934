// The man page and the shells' completions. Like `--help`, they are generated from the flags that the commands declare,
// so they are always up to date.
#pragma once

#include <string>
#include <vector>

namespace pleach::internal::cli::manual {

struct Option {
  std::vector<std::string> spellings;  // Such as `-w` and `--write`.
  std::string kind;                    // What the help calls its value. Empty if it takes none.
  std::string help;
  std::vector<std::string> choices;

  [[nodiscard]] bool takes_file() const { return kind == "FILE" || kind == "OUT"; }
  [[nodiscard]] bool takes_folder() const { return kind == "DIR"; }
};

struct Operand {
  std::string name;
  std::string help;
  bool is_required;
  bool is_repeated;
};

struct Topic {
  std::string name;
  std::string summary;
  std::string footer;  // Paragraphs of text. An indented line is shown verbatim.
  std::vector<Operand> operands;
  std::vector<Option> options;
};

struct Outline {
  std::string version;
  Topic program;
  std::vector<Topic> commands;
};

[[nodiscard]] std::string man_page(const Outline& outline);
[[nodiscard]] std::string bash_completion(const Outline& outline);
[[nodiscard]] std::string zsh_completion(const Outline& outline);
[[nodiscard]] std::string fish_completion(const Outline& outline);

/// Puts a backslash before each of the `special` characters.
[[nodiscard]] inline std::string backslashed(std::string_view text, std::string_view special) {
  std::string result;
  for (const char c : text) result.append(special.find(c) == std::string_view::npos ? "" : "\\") += c;
  return result;
}

}  // namespace pleach::internal::cli::manual

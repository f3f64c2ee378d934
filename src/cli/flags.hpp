// How a command declares its flags. Only flags.cpp sees CLI11, which is slow to compile.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "support/diagnostic.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
class Option;
}  // namespace CLI

namespace pleach::internal::cli {

class Flag {
 public:
  explicit Flag(CLI::Option* option) : option_(option) {}

  // NOLINTBEGIN(modernize-use-nodiscard): they return the flag for chaining.
  Flag required() const;
  Flag only_once() const;
  Flag split_at_commas() const;
  Flag needs(Flag other) const;
  Flag excludes(Flag other) const;
  // NOLINTEND(modernize-use-nodiscard)

  [[nodiscard]] bool was_given() const;

 private:
  friend class Flags;

  CLI::Option* option_;
};

/// Whatever a flag refers to must live until the command line has been parsed.
class Flags {
 public:
  using Handler = std::function<void(const std::string&)>;

  explicit Flags(CLI::App& app) : app_(app) {}

  /// Takes one value each time that it is given. `kind` names the value in the help.
  Flag value(const std::string& name, const std::string& kind, const std::string& help, Handler handler);
  /// The same for a value that must be one of `choices`. `handler` gets its position among them.
  Flag choice(const std::string& name, const std::string& kind, const std::string& help,
              const std::vector<std::string_view>& choices, std::function<void(std::size_t)> handler);
  Flag text(const std::string& name, const std::string& kind, const std::string& help, std::string& target);
  Flag toggle(const std::string& name, const std::string& help, bool& target);
  Flag toggle(const std::string& name, const std::string& help, std::function<void()> handler);
  Flag operand(const std::string& name, const std::string& help, std::string& target);
  Flag operands(const std::string& name, const std::string& help, std::vector<std::string>& target);

  /// Gives the shells words to complete the flag's value with.
  void offer(Flag flag, const std::vector<std::string_view>& words) {
    choices_[flag.option_].assign(words.begin(), words.end());
  }

  /// Receives the words that no flag takes, which are otherwise refused.
  void keep_others(std::vector<std::string>& target);
  /// Receives the words after `--`, whatever they look like.
  void keep_after_dashes(std::vector<std::string>& target) { after_dashes_ = &target; }
  void after_parsing(std::function<void()> action) { after_parsing_.push_back(std::move(action)); }
  void footer(const std::string& text);

 private:
  friend struct Parser;

  CLI::App& app_;
  std::map<const CLI::Option*, std::vector<std::string>> choices_;
  std::vector<std::string>* after_dashes_ = nullptr;
  bool takes_operands_ = false;
  std::vector<std::function<void()>> after_parsing_;
};

class Console;

/// Does a command's work. It reports failure by throwing; see Console::run.
using Action = std::function<void(Console&)>;

struct Command {
  std::string_view name;
  std::string_view summary;
  Action (*declare)(Flags&);
};

// These throw Error on wrong usage.

/// Empty if help or the version was asked for, and has been printed.
[[nodiscard]] Action parse_command_line(std::span<const Command> commands, int argc, char** argv);

/// For a program without commands. False if help has been printed.
[[nodiscard]] bool parse_flags(const std::string& summary, const std::function<void(Flags&)>& declare, int argc,
                               char** argv);

/// The position of `value` among `choices`.
std::size_t choose(std::string_view flag, std::string_view value, const std::vector<std::string_view>& choices);

[[nodiscard]] Error bad_value(std::string_view flag, std::string_view value, std::string_view wanted);

}  // namespace pleach::internal::cli

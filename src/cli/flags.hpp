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

/// Declares the flags of one command. Each `target` and `handler` must live until the command line has been parsed.
class Flags {
 public:
  using Handler = std::function<void(const std::string&)>;

  explicit Flags(CLI::App& app) : app_(app) {}

  /// A flag that takes one value, and may be repeated. `kind` names the value in the help.
  Flag value(const std::string& name, const std::string& kind, const std::string& help, Handler handler);
  /// Like value(), but `handler` gets an empty string if the flag is given with no value.
  Flag optional_value(const std::string& name, const std::string& kind, const std::string& help, Handler handler);
  /// A flag whose value must be one of `choices`. `handler` gets the index of the choice.
  Flag choice(const std::string& name, const std::string& kind, const std::string& help,
              const std::vector<std::string_view>& choices, std::function<void(std::size_t)> handler);
  Flag text(const std::string& name, const std::string& kind, const std::string& help, std::string& target);
  Flag toggle(const std::string& name, const std::string& help, bool& target);
  Flag toggle(const std::string& name, const std::string& help, std::function<void()> handler);
  Flag operand(const std::string& name, const std::string& help, std::string& target);
  Flag operands(const std::string& name, const std::string& help, std::vector<std::string>& target);

  /// Sets the words that shell completion offers for the flag's value.
  void offer(Flag flag, const std::vector<std::string_view>& words) {
    choices_[flag.option_].assign(words.begin(), words.end());
  }

  /// Collects unrecognised words in `target`. Without this they are an error.
  void keep_others(std::vector<std::string>& target);
  /// Collects the words after `--` in `target`, even those that look like flags.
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

// The next three functions throw Error on wrong usage.

/// Parses the command line, and returns the work of the command that it names. Returns an empty Action if it has
/// printed the help or the version.
[[nodiscard]] Action parse_command_line(std::span<const Command> commands, int argc, char** argv);

/// Parses the flags of a program that has no commands. Returns false if it has printed the help.
[[nodiscard]] bool parse_flags(const std::string& summary, const std::function<void(Flags&)>& declare, int argc,
                               char** argv);

/// Returns the index of `value` among `choices`. If it is not there, throws an Error that names `flag`.
std::size_t choose(std::string_view flag, std::string_view value, const std::vector<std::string_view>& choices);

[[nodiscard]] inline Error usage_error(std::string_view message) {
  return Error(error(Code::usage, {}, "{}", message));
}

/// The error for a flag that got `value`, and needs `wanted`.
[[nodiscard]] Error bad_value(std::string_view flag, std::string_view value, std::string_view wanted);

}  // namespace pleach::internal::cli

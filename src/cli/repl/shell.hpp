// The state of `pleach repl`, and what each input at the prompt does to it. It does not depend on a terminal.
#pragma once

#include "cli/repl/dialect.hpp"

namespace pleach::internal::repl {

class Shell {
 public:
  /// `show` gets each message. Results go to standard output.
  Shell(api::ProgramOptions program, api::ContextOptions limits, std::function<void(const Diagnostic&)> show);

  /// Runs a command, a definition or an evaluation. Returns false if a strategy failed. If it throws, the state is
  /// unchanged.
  bool enter(const std::string& entry);

  void load(std::string_view path);

  [[nodiscard]] const Dialect& dialect() const { return *dialect_; }
  [[nodiscard]] bool has_ended() const { return has_ended_; }

  /// Returns the completions of `word`, which follows `before` in its line. A folder's name ends with a slash.
  [[nodiscard]] std::vector<std::string> completions(std::string_view before, std::string_view word) const;

  /// Whether the word after `before` is the path of a file.
  [[nodiscard]] static bool takes_path(std::string_view before);

 private:
  /// An input that ran rules. The latest is kept, for `:trace`, `:why` and `:profile` to run again.
  struct Run {
    State before;
    Source line;
    std::optional<std::uint64_t> steps;
  };

  struct Command {
    std::string_view name;
    std::string_view argument;
    std::string_view help;
    void (Shell::*run)(std::string_view);
  };

  static const std::vector<Command>& commands();
  static const Command& command_for(std::string_view name);

  [[nodiscard]] ShellResources resources() { return {terms_, program_, limits_, diagnostics_, stamps_}; }
  void change(State next);
  void define(Definition definition);
  [[nodiscard]] std::optional<State> run(const Run& what, api::WatchOptions watch);
  bool run_and_keep(Run what);
  void run_again(api::WatchOptions watch);
  void set_term(Term term);
  void print_term();
  [[nodiscard]] Word current_term() const;

  void reload(std::string_view /*unused*/);
  void undo(std::string_view /*unused*/);
  void term(std::string_view text);
  void read(std::string_view path);
  void write(std::string_view path);
  void step(std::string_view count);
  void reduce(std::string_view /*unused*/);
  void list_definitions(std::string_view /*unused*/);
  void forget(std::string_view name);
  void trace(std::string_view rule);
  void why(std::string_view rule);
  void profile(std::string_view /*unused*/);
  void list_history(std::string_view /*unused*/);
  void help(std::string_view /*unused*/);
  void quit(std::string_view /*unused*/) { has_ended_ = true; }

  api::ProgramOptions program_;
  api::ContextOptions limits_;
  std::function<void(const Diagnostic&)> show_;
  Diagnostics diagnostics_;
  Context terms_;
  stratego::syntax::Stamps stamps_;
  std::optional<std::string> path_;
  std::unique_ptr<Dialect> dialect_;
  std::vector<std::string> names_;
  State state_;
  std::vector<State> earlier_;
  std::size_t memory_used_ = 0;  // The memory that `terms_` used at the latest change().
  std::optional<Run> latest_run_;
  std::vector<std::string> history_;
  bool has_ended_ = false;
};

}  // namespace pleach::internal::repl

#include "cli/repl/shell.hpp"

#include <algorithm>
#include <charconv>
#include <filesystem>

#include "cli/flags.hpp"
#include "platform/file.hpp"
#include "platform/terminal.hpp"
#include "stratego/compile.hpp"
#include "support/render.hpp"

namespace pleach::internal::repl {
namespace {

constexpr std::size_t max_undone = 1000;

/// A term whose text is longer than this is abbreviated. `:term` prints it in full.
constexpr std::size_t max_printed = 4000;

/// The shell's heap may hold this many times the memory limit of a run: for the current term, the previous one, the
/// input of the latest run, and a new result.
constexpr std::size_t terms_at_once = 4;

std::pair<std::string_view, std::string_view> split_command(std::string_view text) {
  const std::size_t end = std::min(text.find_first_of(" \t\n"), text.size());
  return {text.substr(0, end), trimmed(text.substr(end))};
}

std::vector<std::string> paths_starting(std::string_view word) {
  const std::string folder(word.substr(0, word.rfind('/') + 1));
  std::vector<std::string> paths;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder.empty() ? "." : folder, ignored)) {
    paths.push_back(folder + entry.path().filename().string() + (entry.is_directory(ignored) ? "/" : ""));
  }
  return paths;
}

}  // namespace

const std::vector<Shell::Command>& Shell::commands() {
  static const std::vector<Command> all = {
      {":load", "FILE", "Use the rules in this file, in place of any others", &Shell::load},
      {":reload", "", "Read the file again", &Shell::reload},
      {":term", "[TERM]", "Print all of the current term, or set it", &Shell::term},
      {":read", "FILE", "Take the current term from a file", &Shell::read},
      {":write", "FILE", "Write the current term to a file, in the format of its extension", &Shell::write},
      {":step", "[N]", "Rewrite the current term by one step of a rewrite system, or by N", &Shell::step},
      {":reduce", "", "Rewrite the current term to its normal form", &Shell::reduce},
      {":undo", "", "Go back to before the latest change to the term, the rules or the tables", &Shell::undo},
      {":definitions", "", "List the definitions that were typed", &Shell::list_definitions},
      {":forget", "NAME", "Drop the definitions and dynamic rules of this name", &Shell::forget},
      {":trace", "[RULE]", "Repeat the latest run, and show the rules that fire", &Shell::trace},
      {":why", "RULE", "Repeat the latest run, and show where this rule came nearest to firing", &Shell::why},
      {":profile", "", "Repeat the latest run, and show the tries, hits and time of each rule", &Shell::profile},
      {":history", "", "List the entries so far", &Shell::list_history},
      {":help", "", "List the commands", &Shell::help},
      {":quit", "", "Leave, as Ctrl-D does", &Shell::quit},
  };
  return all;
}

/// Returns the first command that starts with `name`, so a prefix is enough. Throws Error if there is none.
const Shell::Command& Shell::command_for(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Command& command : commands()) {
    if (name.size() > 1 && command.name.starts_with(name)) return command;
    names.push_back(command.name);
  }
  throw Error(error(Code::usage, {}, "there is no command `{}`", name).help("`:help` lists them").suggest(name, names));
}

Shell::Shell(api::ProgramOptions program, api::ContextOptions limits, std::function<void(const Diagnostic&)> show)
    : program_(std::move(program)),
      limits_(std::move(limits)),
      show_(std::move(show)),
      diagnostics_(show_),
      terms_(std::make_shared<const Program>(), terms_at_once * exec::limits_of(limits_).max_memory),
      dialect_(stratego_dialect(std::nullopt, resources())),
      names_(dialect_->names({})) {}

bool Shell::enter(const std::string& entry) {
  const std::string_view text = trimmed(entry);
  if (text.empty() || text.starts_with(dialect_->comment_mark())) return true;
  diagnostics_ = Diagnostics(show_);
  history_.emplace_back(text);
  if (text.starts_with(':')) {
    const auto [name, argument] = split_command(text);
    const Command& command = command_for(name);
    if (command.argument.empty() ? !argument.empty() : argument.empty() && !command.argument.starts_with('[')) {
      throw cli::usage_error(
          formatted("write it as `{}`", trimmed(formatted("{} {}", command.name, command.argument))));
    }
    (this->*command.run)(argument);
    return true;
  }
  const Source line = make_source("<input>", std::string(text));
  std::optional<Definition> definition = dialect_->as_definition(line);
  if (definition) define(std::move(*definition));
  return definition || run_and_keep({state_, line, std::nullopt});
}

void Shell::change(State next) {
  if (earlier_.size() == max_undone) earlier_.erase(earlier_.begin());
  // The undo history is dropped when it takes too much memory. The heap never shrinks, so being over the limit is not
  // enough: it must also have grown since the last change.
  const std::size_t used = terms_.budget().used();
  if (used > std::exchange(memory_used_, used) && used > exec::limits_of(limits_).max_memory) earlier_.clear();
  earlier_.push_back(std::exchange(state_, std::move(next)));
}

void Shell::define(Definition definition) {
  State next = state_;
  const auto same = std::ranges::find(next.definitions, definition.key, &Definition::key);
  const auto place = same - next.definitions.begin();
  if (same != next.definitions.end()) next.definitions.erase(same);
  next.definitions.push_back(std::move(definition));
  names_ = dialect_->names(next.definitions);
  // names() needed the new definition to be last. Now move it to the position of the one that it replaces, if any.
  std::rotate(next.definitions.begin() + place, next.definitions.end() - 1, next.definitions.end());
  change(std::move(next));
}

std::optional<State> Shell::run(const Run& what, api::WatchOptions watch) {
  watch.on_text = write_stdout;
  const Evaluation evaluation{what.line, what.before, std::move(watch)};
  return what.line ? dialect_->evaluate(evaluation) : dialect_->reduce(evaluation, what.steps);
}

bool Shell::run_and_keep(Run what) {
  latest_run_ = std::move(what);
  api::WatchOptions watch;
  if (latest_run_->steps) watch.trace.emplace();
  std::optional<State> next = run(*latest_run_, std::move(watch));
  if (!next) {
    write_stdout("failed; `:why RULE` may tell why\n");
    return false;
  }
  for (const Definition& each : next->definitions) {
    for (const std::string& name : each.dynamic_rules) {
      if (std::ranges::count(names_, name) == 0) names_.push_back(name);
    }
  }
  change(std::move(*next));
  print_term();
  return true;
}

void Shell::run_again(api::WatchOptions watch) {
  if (!latest_run_) throw cli::usage_error("nothing has run yet");
  static_cast<void>(run(*latest_run_, std::move(watch)));
}

void Shell::set_term(Term term) {
  change(state_.with_term(std::move(term)));
  print_term();
}

Word Shell::current_term() const {
  if (!state_.term) throw cli::usage_error("there is no current term yet");
  return state_.term->word();
}

void Shell::print_term() {
  const Abbreviator abbreviator(terms_.symbols(), dialect_->notation());
  const std::string text = abbreviator.brief(current_term(), max_printed);
  if (text.find("...") == std::string::npos) return dialect_->write(current_term(), "-");
  write_stdout(text + "\n");
}

void Shell::load(std::string_view path) {
  const std::string own(path);
  std::unique_ptr<Dialect> next =
      stratego::is_stratego_file(own) ? stratego_dialect(own, resources()) : rules_dialect(own, resources());
  names_ = next->names(own == path_ ? state_.definitions : Definitions());
  if (next->notation() != dialect_->notation()) state_.term.reset();
  if (own != path_) {
    state_.forget_all();
    earlier_.clear();
    latest_run_.reset();
  }
  dialect_ = std::move(next);
  path_ = own;
}

void Shell::reload(std::string_view /*unused*/) {
  if (!path_) throw cli::usage_error("no file has been loaded");
  load(*path_);
}

void Shell::undo(std::string_view /*unused*/) {
  if (earlier_.empty()) throw cli::usage_error("there is nothing to undo");
  state_ = std::move(earlier_.back());
  earlier_.pop_back();
  if (state_.term) print_term();
}

void Shell::term(std::string_view text) {
  if (text.empty()) return dialect_->write(current_term(), "-");
  set_term(dialect_->read(make_source("<input>", std::string(text)), state_.definitions));
}

void Shell::read(std::string_view path) {
  if (path == "-") throw cli::usage_error("standard input is the shell's own");
  set_term(dialect_->read(read_source(std::string(path)), state_.definitions));
}

void Shell::write(std::string_view path) {
  if (std::error_code ignored; path_ && std::filesystem::equivalent(path, *path_, ignored)) {
    throw cli::usage_error(formatted("`{}` holds the rules", path));
  }
  dialect_->write(current_term(), std::string(path));
}

void Shell::step(std::string_view count) {
  std::uint64_t steps = 1;
  const auto [end, failure] = std::from_chars(count.data(), count.data() + count.size(), steps);
  if (!count.empty() && (failure != std::errc() || end != count.data() + count.size()))
    throw cli::usage_error("`:step` takes a whole number");
  static_cast<void>(current_term());
  run_and_keep({state_, nullptr, steps});
}

void Shell::reduce(std::string_view /*unused*/) {
  static_cast<void>(current_term());
  run_and_keep({state_, nullptr, std::nullopt});
}

void Shell::list_definitions(std::string_view /*unused*/) {
  for (const Definition& each : state_.definitions) write_stdout(printable(each.text->text) + "\n");
}

void Shell::forget(std::string_view name) {
  State next = state_;
  if (!next.forget(std::string(name)))
    throw cli::usage_error(formatted("`{}` is no typed definition, and no dynamic rule", name));
  names_ = dialect_->names(next.definitions);
  change(std::move(next));
}

void Shell::trace(std::string_view rule) { run_again({.trace = std::vector(rule.empty() ? 0 : 1, std::string(rule))}); }
void Shell::why(std::string_view rule) { run_again({.explained = {std::string(rule)}}); }
void Shell::profile(std::string_view /*unused*/) { run_again({.profile = true}); }

void Shell::list_history(std::string_view /*unused*/) {
  for (std::size_t i = 0; i + 1 < history_.size(); ++i)
    write_stdout(formatted("{:>4}  {}\n", i + 1, printable(history_[i])));
}

void Shell::help(std::string_view /*unused*/) {
  std::string text = dialect_->notation() == Abbreviator::Notation::aterm
                         ? "Type a term, a strategy to apply to it, or a definition.\n"
                         : "Type a term to reduce, or a rule to add.\n";
  for (const Command& command : commands()) {
    text += formatted("  {:<16}{}\n", formatted("{} {}", command.name, command.argument), command.help);
  }
  write_stdout(text + "Tab completes a name, the arrows go through the history, and Ctrl-C stops a run.\n");
}

bool Shell::takes_path(std::string_view before) {
  const std::string_view name = split_command(trimmed(before)).first;
  const auto command =
      std::ranges::find_if(commands(), [&](const Command& each) { return each.name.starts_with(name); });
  return name.size() > 1 && command != commands().end() && command->argument == "FILE";
}

std::vector<std::string> Shell::completions(std::string_view before, std::string_view word) const {
  std::vector<std::string> words;
  if (trimmed(before) == ":" && before.ends_with(':')) {
    for (const Command& command : commands()) words.emplace_back(command.name.substr(1));
  } else {
    words = takes_path(before) ? paths_starting(word) : names_;
  }
  std::erase_if(words, [&](const std::string& each) { return !each.starts_with(word); });
  std::ranges::sort(words);
  words.erase(std::unique(words.begin(), words.end()), words.end());
  return words;
}

}  // namespace pleach::internal::repl

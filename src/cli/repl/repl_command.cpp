#include "cli/commands/commands.hpp"
#include "cli/repl/entry.hpp"
#include "cli/repl/line_editor.hpp"
#include "platform/file.hpp"
#include "platform/signals.hpp"
#include "platform/terminal.hpp"

namespace pleach::internal::cli {
namespace {

/// Thrown after Ctrl-C, to stop what the shell is running and return to the prompt.
struct Interrupted {};

/// Runs `entry`, one complete input to the shell. Prints any error instead of throwing, and returns false on failure.
bool try_entry(repl::Shell& shell, const std::string& entry, Console& console) {
  try {
    bool has_succeeded = false;
    console.attempt([&] { has_succeeded = shell.enter(entry); });
    return has_succeeded;
  } catch (const Interrupted&) {
    console.print("\nstopped\n");
    return false;
  }
}

void run_interactively(repl::Shell& shell, Console& console) {
  repl::LineEditor editor(shell);
  std::puts("`:help` lists the commands, and Ctrl-D leaves.");
  for (repl::Entry entry; !shell.has_ended();) {
    clear_interrupt();
    const std::optional<std::string> line = editor.read(entry.is_empty() ? "pleach> " : "   ...> ");
    if (!line) {
      std::puts("");
      if (!was_interrupted()) return;
      entry = {};
      continue;
    }
    if (entry.add(*line, shell.dialect())) try_entry(shell, entry.take(), console);
  }
}

/// Runs all of stdin as if it were typed at the prompt. Returns false if any of its commands or evaluations failed.
bool run_script(repl::Shell& shell, Console& console) {
  const Source script = read_source("-");
  bool has_succeeded = true;
  repl::Entry entry;
  for (std::string_view rest = script->text; !rest.empty() && !shell.has_ended();) {
    const std::string_view line = rest.substr(0, end_of_line(rest, 0));
    rest.remove_prefix(line.size());
    rest.remove_prefix(rest.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, rest.size()));
    if (!entry.add(line, shell.dialect()) && !rest.empty()) continue;
    has_succeeded &= try_entry(shell, entry.take(), console);
  }
  return has_succeeded;
}

void run_shell(const std::string& file, const RunOptions& run, Console& console) {
  const bool is_interactive = is_terminal(Stream::input);
  api::ContextOptions limits = run.context;
  limits.on_progress = [&](const api::Progress& progress) {
    if (was_interrupted()) throw Interrupted();
    if (!is_interactive) console.progress("running", progress);
  };
  repl::Shell shell(run.program, std::move(limits), [&](const Diagnostic& each) { console.print(each); });
  if (!is_interactive) {
    if (!file.empty()) shell.load(file);
    if (!run_script(shell, console)) throw api::Error(api::Error::Kind::aborted, "an entry failed");
    return;
  }
  catch_interrupts();
  if (!file.empty()) try_entry(shell, ":load " + file, console);
  run_interactively(shell, console);
}

}  // namespace

Action repl_command(Flags& flags) {
  const auto command = std::make_shared<std::pair<std::string, RunOptions>>();
  flags.operand("FILE", formatted("{}. Without one, Stratego and its library", any_program_file), command->first);
  add_include_flag(flags, command->second.program.include_folders);
  add_grammar_flags(flags, command->second.program, "An SDF3 grammar for quotations, and for :term, :read and :write");
  add_reduction_flags(flags, command->second);
  flags.footer(
      "The limits hold for each entry. If stdin is not a terminal, its lines are the entries.\n\n"
      "Example:\n  printf '%s\\n' '[3, 1, 2]' 'map(inc); reverse' | pleach repl");
  return [=](Console& console) { run_shell(command->first, command->second, console); };
}

}  // namespace pleach::internal::cli

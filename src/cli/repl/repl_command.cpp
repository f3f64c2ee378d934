#include "cli/repl/repl_command.hpp"

#include <unistd.h>

#include <csignal>

#include "api/errors.hpp"
#include "cli/common_flags.hpp"
#include "cli/repl/entry.hpp"
#include "cli/repl/line_editor.hpp"
#include "platform/file.hpp"

namespace pleach::internal::cli {
namespace {

volatile std::sig_atomic_t was_interrupted = 0;  // A global is all that a handler can reach.

struct Interrupted {};

/// Without SA_RESTART, so that a read from the terminal ends too.
void catch_interrupts() {
  struct sigaction action {};
  action.sa_handler = [](int /*number*/) { was_interrupted = 1; };
  ::sigaction(SIGINT, &action, nullptr);
}

/// Reports what `work` throws, since the shell goes on. False if it threw or said so.
bool attempt(Console& console, const std::function<bool()>& work) {
  try {
    return api::detail::translating_errors(work);
  } catch (const Interrupted&) {
    console.print("\nstopped\n");
  } catch (const api::Error& failure) {
    if (failure.kind() == api::Error::Kind::closed_pipe) throw;
    if (failure.kind() == api::Error::Kind::exited) console.print(formatted("{}\n", failure.what()));
    for (const api::Message& message : failure.messages()) console.print(message);
  }
  return false;
}

void converse(repl::Session& session, Console& console) {
  repl::LineEditor editor(session);
  std::puts("`:help` lists the commands, and Ctrl-D leaves.");
  for (repl::Entry entry; !session.has_ended();) {
    was_interrupted = 0;
    const std::optional<std::string> line = editor.read(entry.is_empty() ? "pleach> " : "   ...> ");
    if (!line) {
      std::puts("");
      if (was_interrupted == 0) return;
      entry = {};
      continue;
    }
    if (entry.add(*line, session.dialect())) attempt(console, [&] { return session.enter(entry.take()); });
  }
}

/// False if an entry failed.
bool follow_script(repl::Session& session, Console& console) {
  const Source script = read_source("-");
  bool has_succeeded = true;
  repl::Entry entry;
  for (std::string_view rest = script->text; !rest.empty() && !session.has_ended();) {
    const std::string_view line = rest.substr(0, end_of_line(rest, 0));
    rest.remove_prefix(line.size());
    rest.remove_prefix(rest.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, rest.size()));
    if (!entry.add(line, session.dialect()) && !rest.empty()) continue;
    has_succeeded &= attempt(console, [&] { return session.enter(entry.take()); });
  }
  return has_succeeded;
}

void run_shell(const std::string& file, const RunOptions& run, Console& console) {
  const bool is_interactive = ::isatty(STDIN_FILENO) == 1;
  api::ContextOptions limits = run.context;
  limits.on_progress = [&](const api::Progress& progress) {
    if (was_interrupted != 0) throw Interrupted();
    if (!is_interactive) console.progress("running", progress);
  };
  repl::Session session(run.program, std::move(limits), [&](const Diagnostic& each) { console.print(each); });
  if (!is_interactive) {
    if (!file.empty()) session.load(file);
    if (!follow_script(session, console)) throw api::Error(api::Error::Kind::aborted, "an entry failed");
    return;
  }
  catch_interrupts();
  if (!file.empty()) attempt(console, [&] { return session.enter(":load " + file); });
  converse(session, console);
}

}  // namespace

Action repl_command(Flags& flags) {
  const auto command = std::make_shared<std::pair<std::string, RunOptions>>();
  flags.operand("FILE", formatted("{}. Without one, Stratego and its library", any_program_file), command->first);
  add_include_flag(flags, command->second.program.include_folders);
  add_reduction_flags(flags, command->second);
  flags.footer(
      "The limits hold for each entry. If stdin is no terminal, its lines are the entries.\n\n"
      "Example:\n  printf '%s\\n' '[3, 1, 2]' 'map(inc); reverse' | pleach repl");
  return [=](Console& console) { run_shell(command->first, command->second, console); };
}

}  // namespace pleach::internal::cli

// `rewrite` and `search`.
#include <unistd.h>

#include <algorithm>
#include <charconv>

#include "api/program.hpp"
#include "cli/codemod/commands.hpp"
#include "cli/codemod/language_flag.hpp"
#include "codemod/job/job.hpp"
#include "platform/file.hpp"
#include "platform/resources.hpp"
#include "support/render.hpp"

namespace pleach::internal::cli {
namespace {

struct SourceCommand {
  bool is_search = false;
  std::vector<std::string> operands = {};
  std::optional<std::string> pattern = {};
  std::optional<std::string> replacement = {};
  std::string main = "main";
  bool is_check = false;
  bool allows_files = false;
  RunOptions run = {};
  codemod::Job job = {};
};

unsigned parse_threads(const std::string& value) {
  constexpr unsigned most = 1024;
  unsigned number = 0;
  const auto [end, failure] = std::from_chars(value.data(), value.data() + value.size(), number);
  if (end != value.data() + value.size() || number < 1 || number > most)
    throw bad_value("-j", value, "a number from 1 to 1024");
  return number;
}

void add_source_flags(Flags& flags, SourceCommand& command) {
  codemod::Job& job = command.job;
  codemod::Selection& selection = job.selection;
  job.threads = 0;
  const Flag language = add_language_flag(
      flags, "The language of the files that are named, and the only one looked for in folders", selection.language);
  flags.value("-g,--glob", "GLOB",
              "In folders and lists, take only the files that match it or, after !, that do not; may be repeated",
              [&](const std::string& value) { selection.globs.push_back(value); });
  const Flag lists =
      flags.value("--files-from", "FILE", "A file of paths, separated by newlines or NUL bytes; - is stdin",
                  [&](const std::string& value) { selection.lists.push_back(value); });
  flags.toggle("--stdin", "Read the source from stdin", job.reads_stdin).needs(language).excludes(lists);
  flags.toggle("--no-ignore", "Take the files that git ignores too", [&] { selection.obeys_gitignore = false; });
  flags.toggle("--json", "Print lines of JSON", job.is_json);
  flags.value("-j,--jobs", "N", "The number of threads (default: one for each core that pleach may use)",
              [&](const std::string& value) { job.threads = parse_threads(value); });
  flags.toggle("--allow-files", "Let the rules read and write files themselves", command.allows_files);
  add_include_flag(flags, command.run.program.include_folders);
  add_main_flag(flags, command.main);
  add_engine_flags(flags, command.run);
}

/// Takes the rules or the pattern off the front of the operands.
codemod::RuleSource take_rules(SourceCommand& command) {
  std::vector<std::string>& operands = command.operands;
  if (!command.pattern) {
    if (operands.empty())
      throw api::detail::misuse(command.is_search ? "expected a pattern, or a file of rules"
                                                  : "expected a file of rules, or -p and -r");
    const std::string first = operands[0];
    operands.erase(operands.begin());
    if (stratego::is_stratego_file(first)) {
      return {{.path = first, .include_folders = command.run.program.include_folders, .main = read_source(first)},
              {command.main, command.is_search}};
    }
    if (!command.is_search)
      throw api::detail::misuse(formatted("the rules come first, and `{}` is no .str or .str2 file", first));
    command.pattern = first;
  }
  return codemod::rules_for_pattern(*command.pattern, command.replacement);
}

codemod::Job job_of(SourceCommand command) {
  codemod::Job& job = command.job;
  job.rules = take_rules(command);
  job.selection.paths = command.operands;
  if (job.reads_stdin && !command.operands.empty()) throw api::detail::misuse("with --stdin there can be no paths");
  if (!job.reads_stdin && command.operands.empty() && job.selection.lists.empty()) {
    if (!command.is_search)
      throw api::detail::misuse("expected the files or folders to rewrite; `.` is the current folder");
    job.selection.paths = {"."};
  }
  job.writes |= job.reads_stdin && !command.is_check;
  if (job.threads == 0) job.threads = usable_cores();
  job.settings = api::detail::settings_of(command.run.program, command.run.context);
  job.settings.allows_files = command.allows_files;
  job.timeout = job.settings.timeout.value_or(job.timeout);
  job.rules.passes = job.settings.passes;
  job.rules.counts_steps = job.settings.max_steps.has_value();
  return std::move(job);
}

/// A line for each file. On a terminal, hundreds of them would push the matches or the diff out of sight.
std::string syntax_errors_text(std::span<const std::string> files) {
  constexpr std::size_t max_on_terminal = 10;
  const std::size_t shown = ::isatty(STDERR_FILENO) == 1 ? std::min(files.size(), max_on_terminal) : files.size();
  std::string text;
  for (const std::string& place : files.first(shown)) text += formatted("syntax error at {}\n", printable(place));
  if (shown == files.size()) return text;
  return text + formatted("syntax errors in {}; redirect stderr to list them all\n",
                          counted(files.size() - shown, "more file"));
}

std::string summary_text(const codemod::Summary& summary, const codemod::Job& job) {
  std::string text;
  for (const auto& [path, why] : summary.skipped)
    text += printable(formatted("skipped {}: {}", path, why.message)) + '\n';
  if (summary.outside > 0) {
    text += formatted("the diff has {} outside the current folder, which `git apply` does not change from here\n",
                      counted(summary.outside, "file"));
  }
  const std::string files = formatted("{} of {}", summary.affected, counted(summary.files, "file"));
  if (job.rules.purpose.is_search) {
    text += formatted("{} match{} in {}", summary.matches, summary.matches == 1 ? "" : "es", files);
  } else {
    text += files + (job.writes ? " changed" : " would change");
  }
  if (!summary.syntax_errors.empty()) text += formatted(", {} with syntax errors", summary.syntax_errors.size());
  if (!summary.skipped.empty()) text += formatted(", {} skipped", summary.skipped.size());
  if (summary.left_sites > 0) text += formatted(", {} left", counted(summary.left_sites, "site"));
  return text + '\n';
}

void run_on_sources(const SourceCommand& command, Console& console) {
  const codemod::Job job = job_of(command);
  const std::string_view activity = command.is_search ? "searching" : "rewriting";
  const auto write = [&](int descriptor, std::string_view text) {
    console.progress(activity, {.is_writing = true});
    write_all(descriptor, text, descriptor == STDOUT_FILENO ? "<stdout>" : "<stderr>");
  };
  const codemod::Summary summary =
      perform(job, {[&](std::string_view text) { write(STDOUT_FILENO, text); },
                    [&](std::string_view text) { write(STDERR_FILENO, text); },
                    [&](const Diagnostic& message) { console.print(message); },
                    [&](std::size_t done, std::size_t all, bool is_compiling) {
                      console.progress(
                          all == 0 ? "looking for files" : formatted("{}, {} of {} files done", activity, done, all),
                          {.is_compiling = is_compiling});
                    }});
  write(STDERR_FILENO, syntax_errors_text(summary.syntax_errors));
  if (!job.reads_stdin) write(STDERR_FILENO, summary_text(summary, job));
  if (command.run.show_statistics) {
    write(STDERR_FILENO, formatted("parsed:    {} of {}\n", summary.parsed, counted(summary.files, "file")));
    console.report(summary.statistics);
  }

  const auto has_error = [&](bool of_limit) {
    return std::ranges::any_of(summary.skipped, [&](const auto& each) {
      return each.why.severity == Severity::error && is_limit(each.why.code) == of_limit;
    });
  };
  if (has_error(false) || summary.left_sites > 0) throw Rejected();
  if (has_error(true)) throw api::Error(api::Error::Kind::limit, "a file reached a limit");
  if (command.is_search ? summary.matches == 0 : command.is_check && summary.affected > 0) {
    throw api::Error(api::Error::Kind::aborted, command.is_search ? "nothing matches" : "files would change");
  }
}

}  // namespace

Action rewrite_command(Flags& flags) {
  const auto command = std::make_shared<SourceCommand>();
  flags.operands("RULES_AND_PATHS", "A Stratego module, unless -p is given; then files, folders and globs",
                 command->operands);
  const Flag pattern = flags
                           .value("-p,--pattern", "PATTERN", "The left side of one rule, in place of a module",
                                  [=](const std::string& value) { command->pattern = value; })
                           .only_once();
  const Flag replacement = flags
                               .value("-r,--replacement", "REPLACEMENT", "Its right side",
                                      [=](const std::string& value) { command->replacement = value; })
                               .only_once();
  pattern.needs(replacement);
  replacement.needs(pattern);
  const Flag write = flags.toggle("-w,--write", "Change the files, in place of printing a diff", command->job.writes);
  flags.toggle("--check", "Print the diff, and exit with status 1 if there is one", command->is_check).excludes(write);
  flags
      .value("--verify", "COMMAND",
             "A shell command that must accept each result, whose path takes the place of {} or is appended",
             [=](const std::string& value) {
               if (value.find_first_not_of(" \t\r\n") == std::string::npos)
                 throw bad_value("--verify", value, "a command");
               command->job.checker = value;
             })
      .only_once();
  add_source_flags(flags, *command);
  flags.footer(
      "The limits are for each file, and that on its processor time is 60 s by default. With --stdin, it prints the "
      "whole result.\n\n"
      "Example:\n  pleach rewrite -p 'len($x) == 0' -r 'not $x' examples/code/stock.py");
  return [=](Console& console) { run_on_sources(*command, console); };
}

Action search_command(Flags& flags) {
  const auto command = std::make_shared<SourceCommand>(SourceCommand{.is_search = true});
  flags.operands("PATTERN_AND_PATHS",
                 "A pattern or a Stratego module, unless -p is given; then files, folders and globs",
                 command->operands);
  flags
      .value("-p,--pattern", "PATTERN", "The pattern to find",
             [=](const std::string& value) { command->pattern = value; })
      .only_once();
  add_source_flags(flags, *command);
  flags.footer(
      "A module finds the nodes on which its main strategy succeeds. The exit status is 1 if nothing is found.\n\n"
      "Example:\n  pleach search 'len($x) == 0' examples/code");
  return [=](Console& console) { run_on_sources(*command, console); };
}

}  // namespace pleach::internal::cli

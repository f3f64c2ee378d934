// `rewrite`, `search` and `lint`.
#include <algorithm>
#include <charconv>
#include <filesystem>
#include <pleach/engine/source_jobs.hpp>

#include "cli/commands/change_prompt.hpp"
#include "cli/commands/commands.hpp"
#include "cli/commands/watch_flags.hpp"
#include "codemod/syntax/language.hpp"
#include "platform/terminal.hpp"
#include "stratego/compile.hpp"
#include "support/render.hpp"

namespace pleach::internal::cli {
namespace {

/// The parsed command line of one of these commands. `Job` is RewriteJob, SearchJob or LintJob.
template <typename Job>
struct SourceCommand {
  Job job;
  std::vector<std::string> operands;
  RunOptions run;
  api::WatchOptions watch;
  bool is_check = false;
  bool is_interactive = false;
};

unsigned parse_threads(const std::string& value) {
  constexpr unsigned most = 1024;
  unsigned number = 0;
  const auto [end, failure] = std::from_chars(value.data(), value.data() + value.size(), number);
  if (end != value.data() + value.size() || number < 1 || number > most)
    throw bad_value("-j", value, "a number from 1 to 1024");
  return number;
}

/// The flags of add_source_flags() that a command's own flags may exclude.
struct SourceFlags {
  Flag stdin_flag;
  Flag save_gathered;
  std::optional<Flag> grammar = {};
};

template <typename Job>
SourceFlags add_source_flags(Flags& flags, SourceCommand<Job>& command) {
  constexpr bool is_lint = std::is_same_v<Job, api::LintJob>;
  api::SourceJob& job = command.job;
  RunOptions& run = command.run;
  api::SourceFiles& files = job.files;
  const Flag language = add_language_flag(
      flags, "The language of the files that are named, and the only one looked for in folders", files.language);
  flags.value(
      "-g,--glob", "GLOB",
      "Take from folders and lists only the files that match it, or with !GLOB those that do not; may be repeated",
      [&](const std::string& value) { files.globs.push_back(value); });
  const Flag lists =
      flags.value("--files-from", "FILE", "A file of paths, separated by newlines or NUL bytes; - is stdin",
                  [&](const std::string& value) { files.lists.push_back(value); });
  std::optional<Flag> grammar;
  if (!is_lint)
    grammar =
        add_grammar_flags(flags, run.program, "An SDF3 grammar for the files and the quotations").excludes(language);
  const Flag stdin_flag = flags.toggle("--stdin", "Read the source from stdin", files.reads_stdin).excludes(lists);
  flags.after_parsing([&files, &run] {
    if (files.reads_stdin && files.language.empty() && run.program.grammar.empty())
      throw usage_error(is_lint ? "--stdin requires --lang" : "--stdin requires --lang or --grammar");
  });
  flags.toggle("--no-ignore", "Take the files that git ignores too", [&] { files.obeys_gitignore = false; });
  if (!is_lint) {
    flags.toggle("--json", "Print lines of JSON", job.as_json);
    flags.value("--using", "IMPORT", "An import whose names match by what they stand for; may be repeated",
                [&](const std::string& value) { job.usings.push_back(value); });
    add_main_flag(flags, job.strategy);
  }
  flags.toggle("--exact", "Match only code with the same modifiers, quotes and parentheses as the pattern",
               job.is_exact);
  const Flag save =
      flags
          .value("--save-gathered", "FILE", "Only run the rules' gather, and write its results; - is stdout",
                 [&](const std::string& value) { job.saves_gathered = value; })
          .only_once();
  flags
      .value("--load-gathered", "FILE", "Take the results of gather from this file; may be repeated",
             [&](const std::string& value) { job.loads_gathered.push_back(value); })
      .excludes(save);
  flags.value("-j,--jobs", "N", "The number of threads (default: one for each core that pleach may use)",
              [&](const std::string& value) { job.threads = parse_threads(value); });
  flags.toggle("--allow-files", "Let the rules read and write files themselves", job.rules_may_use_files);
  add_include_flag(flags, run.program.include_folders);
  add_source_watch_flags(flags, command.watch);
  add_engine_flags(flags, run);
  return {stdin_flag, save, grammar};
}

/// Stores the `operands` of the command line in `job`. Without -p, the first is the file of rules or, for a search, may
/// be the pattern. The others are paths.
template <typename Job>
void assign_operands(std::vector<std::string> operands, Job& job) {
  constexpr bool is_search = std::is_same_v<Job, api::SearchJob>;
  constexpr bool is_lint = std::is_same_v<Job, api::LintJob>;
  if (!job.pattern) {
    if (operands.empty()) {
      throw usage_error(is_search ? "expected a pattern, or a file of rules"
                        : is_lint ? "expected a file or a folder of rules"
                                  : "expected a file of rules, or -p and -r");
    }
    std::error_code ignored;
    if (stratego::is_stratego_file(operands[0]) || (is_lint && std::filesystem::is_directory(operands[0], ignored))) {
      job.rules = operands[0];
    } else if (is_search) {
      job.pattern = operands[0];
    } else {
      throw usage_error(formatted("the rules come first, and `{}` is no .str or .str2 file{}", operands[0],
                                  is_lint ? " and no folder" : ""));
    }
    operands.erase(operands.begin());
    if (is_lint && stratego::is_stratego_file(job.rules) && !operands.empty() &&
        stratego::is_stratego_file(operands[0]))
      throw usage_error(formatted("`{}` is a second module; to lint with several, name their folder", operands[0]));
  }
  api::SourceFiles& files = job.files;
  if (files.reads_stdin && !operands.empty()) throw usage_error("with --stdin there can be no paths");
  if (!files.reads_stdin && operands.empty() && files.lists.empty()) {
    if (!is_search && !is_lint)
      throw usage_error("expected the files or folders to rewrite; `.` is the current folder");
    operands = {"."};
  }
  files.paths = std::move(operands);
}

/// Lists the files with syntax errors. A terminal gets only the first few, or they would scroll the results away.
std::string syntax_errors_text(std::span<const std::string> files) {
  constexpr std::size_t max_on_terminal = 10;
  const std::size_t shown = is_terminal(Stream::errors) ? std::min(files.size(), max_on_terminal) : files.size();
  std::string text;
  for (const std::string& place : files.first(shown)) text += formatted("syntax error at {}\n", printable(place));
  if (shown == files.size()) return text;
  return text + formatted("syntax errors in {}; redirect stderr to list them all\n",
                          counted(files.size() - shown, "more file"));
}

std::string files_text(const api::SourceJob::Summary& summary) {
  return formatted("{} of {}", summary.affected, counted(summary.files, "file"));
}

std::string result_text(const api::RewriteJob& job, const api::SourceJob::Summary& summary) {
  return formatted("{} {}", files_text(summary), job.writes ? "changed" : "would change");
}

std::string result_text(const api::SearchJob& /*job*/, const api::SourceJob::Summary& summary) {
  return formatted("{} match{} in {}", summary.matches, summary.matches == 1 ? "" : "es", files_text(summary));
}

std::string result_text(const api::LintJob& job, const api::SourceJob::Summary& summary) {
  const auto& [errors, warnings, notes, fixable, fixed] = summary.findings;
  std::string counts;
  for (const auto& [count, noun] : {std::pair{errors, "error"}, {warnings, "warning"}, {notes, "note"}}) {
    if (count > 0) counts += (counts.empty() ? "" : ", ") + counted(count, noun);
  }
  std::string text = counts.empty() ? formatted("no findings in {}", counted(summary.files, "file"))
                                    : formatted("{} in {}", counts, files_text(summary));
  if (job.fixes) return formatted("{} fixed; {}", fixed, text);
  return fixable > 0 ? formatted("{}, {} fixable with --fix", text, fixable) : text;
}

/// Returns the lines that end the output, around a `result` such as "2 of 9 files changed".
std::string summary_text(const api::SourceJob::Summary& summary, std::string_view result) {
  std::string text;
  for (const api::SourceJob::SkippedFile& file : summary.skipped) {
    text += printable(formatted("skipped {}: {}", file.path, file.reason)) + '\n';
  }
  if (summary.outside > 0) {
    text += formatted("the diff has {} outside the current folder, which `git apply` does not change from here\n",
                      counted(summary.outside, "file"));
  }
  text += result;
  if (!summary.syntax_errors.empty()) text += formatted(", {} with syntax errors", summary.syntax_errors.size());
  if (!summary.skipped.empty()) text += formatted(", {} skipped", summary.skipped.size());
  if (summary.left_sites > 0) text += formatted(", {} left", counted(summary.left_sites, "site"));
  return text + '\n';
}

/// Performs the job and prints its summary. Throws if any file failed, to set the exit status.
template <typename Job>
api::SourceJob::Summary run_on_sources(SourceCommand<Job>& command, std::string_view activity, Console& console) {
  Job& job = command.job;
  if (const std::vector<std::string>& rules = command.watch.explained;
      job.rules.empty() &&
      (job.pattern || command.operands.empty() || !stratego::is_stratego_file(command.operands[0])) &&
      !std::is_same_v<Job, api::LintJob>) {
    // A pattern has no rules to name, so the words after its --why are operands.
    for (const std::string& word : rules) {
      if (!word.empty() && word != "main") command.operands.insert(command.operands.begin(), word);
    }
    if (!rules.empty()) command.watch.explained = {""};
  }
  assign_operands(command.operands, job);
  job.program = command.run.program;
  const auto write = [&](Stream stream, std::string_view text) {
    console.progress(activity, {.is_writing = true});
    write_stream(stream, text);
  };
  job.on_output = [&](std::string_view text) { write(Stream::output, text); };
  job.on_error_output = [&](std::string_view text) { write(Stream::errors, text); };
  job.on_file_message = [&](const api::Message& message) { console.print(message); };
  api::JobOptions options{.context = command.run.context, .on_warning = job.on_file_message, .watch = command.watch};
  options.context.on_progress = [&](const api::Progress& now) {
    console.progress(now.files == 0 ? "looking for files"
                                    : formatted("{}, {} of {} files done", activity, now.files_done, now.files),
                     now);
  };

  api::SourceJob::Summary summary = perform(job, options);
  write(Stream::errors, syntax_errors_text(summary.syntax_errors));
  if (!job.files.reads_stdin)
    write(Stream::errors,
          summary_text(summary, job.saves_gathered ? formatted("gathered from {}", counted(summary.parsed, "file"))
                                                   : result_text(job, summary)));
  if (command.run.show_statistics) {
    write(Stream::errors, formatted("parsed:    {} of {}\n", summary.parsed, counted(summary.files, "file")));
    console.report(summary.statistics);
  }
  const auto has_error = [&](bool is_limit) {
    return std::ranges::any_of(summary.skipped,
                               [&](const auto& each) { return each.is_error && each.is_limit == is_limit; });
  };
  if (has_error(false) || summary.left_sites > 0) throw Rejected();
  if (has_error(true)) throw api::Error(api::Error::Kind::limit, "a file reached a limit");
  return summary;
}

}  // namespace

Flag add_language_flag(Flags& flags, const std::string& help, std::string& language) {
  const Flag flag = flags.value("-l,--lang", "LANGUAGE", help,
                                [&](const std::string& value) { language = codemod::table_named(value).name; });
  std::vector<std::string_view> names;
  for (const codemod::Table& table : codemod::tables()) names.emplace_back(table.name);
  flags.offer(flag, names);
  return flag;
}

Action rewrite_command(Flags& flags) {
  const auto command = std::make_shared<SourceCommand<api::RewriteJob>>();
  flags.operands("RULES_AND_PATHS", "A Stratego module, unless -p is given; then files, folders and globs",
                 command->operands);
  const Flag pattern = flags
                           .value("-p,--pattern", "PATTERN", "The left side of one rule, in place of a module",
                                  [=](const std::string& value) { command->job.pattern = value; })
                           .only_once();
  const Flag replacement = flags
                               .value("-r,--replacement", "REPLACEMENT", "The right side of that rule",
                                      [=](const std::string& value) { command->job.replacement = value; })
                               .only_once();
  pattern.needs(replacement);
  replacement.needs(pattern);
  const Flag write = flags.toggle("-w,--write", "Change the files, in place of printing a diff", command->job.writes);
  const Flag check =
      flags.toggle("--check", "Print the diff, and exit with status 1 if there is one", command->is_check)
          .excludes(write);
  const Flag interactive = flags
                               .toggle("-i,--interactive", "Ask about each change, and write those that are accepted",
                                       command->is_interactive)
                               .excludes(check);
  flags
      .value("--verify", "COMMAND",
             "A shell command that must accept each result. The result's path replaces {}, or is appended",
             [=](const std::string& value) {
               if (value.find_first_not_of(" \t\r\n") == std::string::npos)
                 throw bad_value("--verify", value, "a command");
               command->job.verify = value;
             })
      .only_once();
  const SourceFlags common = add_source_flags(flags, *command);
  interactive.excludes(common.stdin_flag).excludes(*common.grammar).excludes(common.save_gathered);
  flags.footer(
      "The limits apply to each file. --timeout counts processor time, and is 60 s by default.\n"
      "With --stdin, it prints the whole result in place of a diff.\n\n"
      "Example:\n  pleach rewrite -p 'len($x) == 0' -r 'not $x' examples/code/stock.py");
  return [=](Console& console) {
    api::RewriteJob& job = command->job;
    job.writes |= job.files.reads_stdin && !command->is_check;
    if (command->is_interactive) {
      if (std::ranges::count(job.files.lists, "-") > 0)
        throw usage_error("--interactive reads its answers from stdin, so the paths cannot come from there");
      job.writes = true;
      job.on_change = [&](std::string_view diff) { return ask_about_change(diff, console); };
    }
    const std::size_t affected = run_on_sources(*command, "rewriting", console).affected;
    if (command->is_check && affected > 0) throw api::Error(api::Error::Kind::aborted, "files would change");
  };
}

Action search_command(Flags& flags) {
  const auto command = std::make_shared<SourceCommand<api::SearchJob>>();
  flags.operands("PATTERN_AND_PATHS",
                 "A pattern or a Stratego module, unless -p is given; then files, folders and globs",
                 command->operands);
  flags
      .value("-p,--pattern", "PATTERN", "The pattern to find",
             [=](const std::string& value) { command->job.pattern = value; })
      .only_once();
  add_source_flags(flags, *command);
  flags.footer(
      "A module finds the nodes on which its main strategy succeeds. The exit status is 1 if nothing is found,\n"
      "and --why then shows the code that came nearest.\n\n"
      "Example:\n  pleach search 'len($x) == 0' examples/code");
  return [=](Console& console) {
    if (run_on_sources(*command, "searching", console).matches == 0 && !command->job.saves_gathered)
      throw api::Error(api::Error::Kind::aborted, "nothing matches");
  };
}

Action lint_command(Flags& flags) {
  const auto command = std::make_shared<SourceCommand<api::LintJob>>();
  flags.operands("RULES_AND_PATHS", "A Stratego module, or a folder of them; then files, folders and globs",
                 command->operands);
  const Flag fix = flags.toggle("--fix", "Write the fixes, and report what is left", command->job.fixes);
  flags.choice("--format", "FORMAT", "The form of the findings (default: text)", {"text", "json", "github", "sarif"},
               [=](std::size_t index) { command->job.format = static_cast<api::LintJob::Format>(index); });
  const SourceFlags common = add_source_flags(flags, *command);
  fix.excludes(common.stdin_flag).excludes(common.save_gathered);
  flags.footer(
      "A lint rule follows @error(\"...\"), @warning(\"...\") or @note(\"...\"). The exit status is 1 if an error or "
      "a\n"
      "warning is reported. A comment `pleach-ignore: RULE` drops a finding on its line or the next.\n\n"
      "Example:\n  pleach lint examples/lint examples/code");
  return [=](Console& console) {
    const api::SourceJob::Findings findings = run_on_sources(*command, "linting", console).findings;
    if (findings.errors + findings.warnings > 0) throw api::Error(api::Error::Kind::aborted, "there are findings");
  };
}

}  // namespace pleach::internal::cli

// `rewrite` and `search`.
#include <algorithm>
#include <charconv>
#include <pleach/engine/source_jobs.hpp>

#include "cli/commands/commands.hpp"
#include "codemod/syntax/language.hpp"
#include "platform/terminal.hpp"
#include "stratego/compile.hpp"
#include "support/render.hpp"

namespace pleach::internal::cli {
namespace {

/// The parsed command line of `rewrite` or `search`. `Job` is RewriteJob or SearchJob.
template <typename Job>
struct SourceCommand {
  Job job;
  std::vector<std::string> operands;
  RunOptions run;
  bool is_check = false;
};

unsigned parse_threads(const std::string& value) {
  constexpr unsigned most = 1024;
  unsigned number = 0;
  const auto [end, failure] = std::from_chars(value.data(), value.data() + value.size(), number);
  if (end != value.data() + value.size() || number < 1 || number > most)
    throw bad_value("-j", value, "a number from 1 to 1024");
  return number;
}

void add_source_flags(Flags& flags, api::SourceJob& job, RunOptions& run) {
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
  const Flag grammar =
      add_grammar_flags(flags, run.program, "An SDF3 grammar for the files and the quotations").excludes(language);
  flags.toggle("--stdin", "Read the source from stdin", files.reads_stdin).excludes(lists);
  flags.after_parsing([&files, language, grammar] {
    if (files.reads_stdin && !language.was_given() && !grammar.was_given())
      throw usage_error("--stdin requires --lang or --grammar");
  });
  flags.toggle("--no-ignore", "Take the files that git ignores too", [&] { files.obeys_gitignore = false; });
  flags.toggle("--json", "Print lines of JSON", job.as_json);
  flags.value("-j,--jobs", "N", "The number of threads (default: one for each core that pleach may use)",
              [&](const std::string& value) { job.threads = parse_threads(value); });
  flags.toggle("--allow-files", "Let the rules read and write files themselves", job.rules_may_use_files);
  add_include_flag(flags, run.program.include_folders);
  add_main_flag(flags, job.strategy);
  add_engine_flags(flags, run);
}

/// Stores the `operands` of the command line in `job`. Without -p, the first is the file of rules or, for a search, may
/// be the pattern. The others are paths.
void assign_operands(std::vector<std::string> operands, bool is_search, api::SourceJob& job) {
  if (!job.pattern) {
    if (operands.empty()) {
      throw usage_error(is_search ? "expected a pattern, or a file of rules"
                                  : "expected a file of rules, or -p and -r");
    }
    if (stratego::is_stratego_file(operands[0])) {
      job.rules = operands[0];
    } else if (is_search) {
      job.pattern = operands[0];
    } else {
      throw usage_error(formatted("the rules come first, and `{}` is no .str or .str2 file", operands[0]));
    }
    operands.erase(operands.begin());
  }
  api::SourceFiles& files = job.files;
  if (files.reads_stdin && !operands.empty()) throw usage_error("with --stdin there can be no paths");
  if (!files.reads_stdin && operands.empty() && files.lists.empty()) {
    if (!is_search) throw usage_error("expected the files or folders to rewrite; `.` is the current folder");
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

/// Returns the lines that end the output of `rewrite` or `search`, such as "2 of 9 files changed". `verb` is "changed"
/// or "would change", and is empty for a search.
std::string summary_text(const api::SourceJob::Summary& summary, std::string_view verb) {
  std::string text;
  for (const api::SourceJob::SkippedFile& file : summary.skipped) {
    text += printable(formatted("skipped {}: {}", file.path, file.reason)) + '\n';
  }
  if (summary.outside > 0) {
    text += formatted("the diff has {} outside the current folder, which `git apply` does not change from here\n",
                      counted(summary.outside, "file"));
  }
  const std::string files = formatted("{} of {}", summary.affected, counted(summary.files, "file"));
  if (verb.empty()) {
    text += formatted("{} match{} in {}", summary.matches, summary.matches == 1 ? "" : "es", files);
  } else {
    text += formatted("{} {}", files, verb);
  }
  if (!summary.syntax_errors.empty()) text += formatted(", {} with syntax errors", summary.syntax_errors.size());
  if (!summary.skipped.empty()) text += formatted(", {} skipped", summary.skipped.size());
  if (summary.left_sites > 0) text += formatted(", {} left", counted(summary.left_sites, "site"));
  return text + '\n';
}

/// Performs the job and prints its summary. Throws if any file failed, to set the exit status.
template <typename Job>
api::SourceJob::Summary run_on_sources(SourceCommand<Job>& command, std::string_view verb, Console& console) {
  constexpr bool is_search = std::is_same_v<Job, api::SearchJob>;
  const std::string_view activity = is_search ? "searching" : "rewriting";
  Job& job = command.job;
  assign_operands(command.operands, is_search, job);
  job.program = command.run.program;
  const auto write = [&](Stream stream, std::string_view text) {
    console.progress(activity, {.is_writing = true});
    write_stream(stream, text);
  };
  job.on_output = [&](std::string_view text) { write(Stream::output, text); };
  job.on_error_output = [&](std::string_view text) { write(Stream::errors, text); };
  job.on_file_message = [&](const api::Message& message) { console.print(message); };
  api::JobOptions options{command.run.context, job.on_file_message};
  options.context.on_progress = [&](const api::Progress& now) {
    console.progress(now.files == 0 ? "looking for files"
                                    : formatted("{}, {} of {} files done", activity, now.files_done, now.files),
                     now);
  };

  api::SourceJob::Summary summary = perform(job, options);
  write(Stream::errors, syntax_errors_text(summary.syntax_errors));
  if (!job.files.reads_stdin) write(Stream::errors, summary_text(summary, verb));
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
  flags.toggle("--check", "Print the diff, and exit with status 1 if there is one", command->is_check).excludes(write);
  flags
      .value("--verify", "COMMAND",
             "A shell command that must accept each result. The result's path replaces {}, or is appended",
             [=](const std::string& value) {
               if (value.find_first_not_of(" \t\r\n") == std::string::npos)
                 throw bad_value("--verify", value, "a command");
               command->job.verify = value;
             })
      .only_once();
  add_source_flags(flags, command->job, command->run);
  flags.footer(
      "The limits apply to each file. --timeout counts processor time, and is 60 s by default.\n"
      "With --stdin, it prints the whole result in place of a diff.\n\n"
      "Example:\n  pleach rewrite -p 'len($x) == 0' -r 'not $x' examples/code/stock.py");
  return [=](Console& console) {
    api::RewriteJob& job = command->job;
    job.writes |= job.files.reads_stdin && !command->is_check;
    const std::size_t affected = run_on_sources(*command, job.writes ? "changed" : "would change", console).affected;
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
  add_source_flags(flags, command->job, command->run);
  flags.footer(
      "A module finds the nodes on which its main strategy succeeds. The exit status is 1 if nothing is found.\n\n"
      "Example:\n  pleach search 'len($x) == 0' examples/code");
  return [=](Console& console) {
    if (run_on_sources(*command, "", console).matches == 0)
      throw api::Error(api::Error::Kind::aborted, "nothing matches");
  };
}

}  // namespace pleach::internal::cli

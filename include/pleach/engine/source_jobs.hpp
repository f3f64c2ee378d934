// Jobs on source code, which the commands `rewrite`, `search`, `lint` and `parse` run. Link pleach::codemod to use
// them.
//
// Of their JobOptions they use only `context`, `on_warning` and `watch`, which can have no `page` here. In its
// `explained`, an empty name stands for all rules. The limits apply to each file. The time limit counts processor time,
// and is 60 s by default.
#pragma once

#include "jobs.hpp"

namespace pleach::api {

/// Which source files a job works on.
struct SourceFiles {
  std::vector<std::string> paths = {};  // Files, folders and globs.
  std::vector<std::string> lists = {};  // Files that hold paths, separated by newlines or NUL bytes.

  /// A file found in a folder or a list must match one of these globs, and none of those that start with `!`.
  std::vector<std::string> globs = {};

  /// The language of the files in `paths`, and the only one that is taken from folders. If empty, extensions decide.
  std::string language = {};

  bool obeys_gitignore = true;

  /// Reads one text from standard input, in place of files. It needs `language`, or a grammar.
  bool reads_stdin = false;
};

/// What RewriteJob, SearchJob and LintJob have in common. Give either `rules` or `pattern`.
struct SourceJob {
  std::string rules = {};  // The path of a Stratego module.
  std::string strategy = "main";
  std::optional<std::string> pattern = {};  // Source code with variables, such as `len($x) == 0`.

  SourceFiles files = {};
  ProgramOptions program = {};  // Its include folders, disabled passes, grammar and start sort apply.
  unsigned threads = 0;         // 0 means one for each core.
  bool as_json = false;         // The output is lines of JSON.

  /// Lets the rules use the file system themselves, provided that the job's options allow that too.
  bool rules_may_use_files = false;

  // The three callbacks below are called on the thread that performs the job, in the order of the files. An exception
  // from one of them ends the job, and no file is left half written.

  /// Receives the diff or the matches, and what the rules print. The default writes to stdout.
  std::function<void(std::string_view)> on_output = {};

  /// Receives what the rules write to stderr. The default writes it there.
  std::function<void(std::string_view)> on_error_output = {};

  /// Receives the errors and warnings about files, such as for a match that could not be rewritten safely. Warnings
  /// about the rules go to the options' `on_warning`.
  std::function<void(const Message&)> on_file_message = {};

  std::vector<std::string> usings = {};  // Import statements that count as a `using` of the rules or the pattern.
  bool is_exact = false;                 // Every rule matches as if it had `@exact`.

  /// If set, the job only runs the rules' `gather`, and writes its results to this path.
  std::optional<std::string> saves_gathered = {};
  /// Files that such jobs wrote. If there are any, `gathered` gives what they hold, and `gather` does not run.
  std::vector<std::string> loads_gathered = {};

  struct SkippedFile {
    std::string path;
    std::string reason;
    bool is_error;  // False for a file that the rules are not meant for, such as a binary one.
    bool is_limit;  // It reached a limit on time, steps or memory.
  };

  /// How many findings a LintJob reported, and how many it fixed.
  struct Findings {
    std::size_t errors = 0;
    std::size_t warnings = 0;
    std::size_t notes = 0;
    std::size_t fixable = 0;
    std::size_t fixed = 0;

    void operator+=(const Findings& other) {
      errors += other.errors;
      warnings += other.warnings;
      notes += other.notes;
      fixable += other.fixable;
      fixed += other.fixed;
    }
  };

  struct Summary {
    std::size_t files = 0;
    std::size_t parsed = 0;      // A file is not parsed if it lacks a word that the rules need.
    std::size_t affected = 0;    // The files with changes, matches or findings.
    std::size_t matches = 0;     // The matches that a search found.
    std::size_t left_sites = 0;  // The matches that could not be rewritten safely.

    /// The files in the diff that lie outside the current folder, which `git apply` would not change from here.
    std::size_t outside = 0;

    /// The first syntax error of each file that has any, as `path:line:column`.
    std::vector<std::string> syntax_errors = {};
    std::vector<SkippedFile> skipped = {};
    Statistics statistics = {};  // Its `steps` and `compiling` are not set.
    Findings findings = {};
  };
};

/// Rewrites source files. By default it changes nothing, and its output is a unified diff.
struct RewriteJob : SourceJob {
  std::optional<std::string> replacement = {};  // The source code that replaces each match of `pattern`.

  /// Changes the files instead of printing a diff. For standard input, the output is the whole new text.
  bool writes = false;

  /// A shell command that must exit with status 0 on each rewritten file. It gets the path of a temporary file with the
  /// new text, in place of `{}` or else as its last argument.
  std::optional<std::string> verify = {};

  enum class Answer : std::uint8_t { yes, no, rest_of_file, none_in_file, quit };

  /// If set, it gets each change as a diff, and decides whether to make it. It is called on the thread that performs
  /// the job. After `quit`, the changes that were accepted still count.
  std::function<Answer(std::string_view diff)> on_change = {};
};

/// Lists the matches of a pattern, or the nodes on which the strategy of a module succeeds.
struct SearchJob : SourceJob {};

/// Reports the findings of lint rules. `rules` is a module, or a folder in which each `.str` file is one.
struct LintJob : SourceJob {
  enum class Format : std::uint8_t { text, json, github, sarif };

  Format format = Format::text;  // It takes the place of `as_json`.
  bool fixes = false;            // Writes the fixes to the files, and reports what is left.
};

/// Runs the tests of a module in each language that its `language` line names. For any other file it is a TestJob.
struct SourceTestJob : TestJob {};

/// Writes the term of a source file, or the pattern of constructors that `pattern` stands for.
struct ParseJob {
  std::string input = "-";
  std::optional<std::string> pattern = {};
  std::string language = {};  // If empty, the extension of the input decides.
  std::string output = "-";
  Format to = Format::pretty;  // A pattern is always written as Stratego.
  std::function<void(const Message&)> on_warning = {};
};

/// Finds the mistakes in a Stratego module whose quotations are in `language` or, if that is empty, in the languages
/// that the module names. With neither, it is checked as plain Stratego.
struct CheckQuotationsJob {
  std::string path = {};
  std::string language = {};
  std::vector<std::string> include_folders = {};
};

// These three carry out a job. If the rules have mistakes, they throw Error before any file is touched. A failure in
// one file does not throw: it is listed in the summary, and the job goes on.
SourceJob::Summary perform(const RewriteJob& job, const JobOptions& options = {});
SourceJob::Summary perform(const SearchJob& job, const JobOptions& options = {});
SourceJob::Summary perform(const LintJob& job, const JobOptions& options = {});

TestJob::Summary perform(const SourceTestJob& job, const JobOptions& options = {});

/// Carries out the job. Throws Error on failure.
void perform(const ParseJob& job);

/// Checks the module, and returns its warnings. Throws Error if it has errors.
std::vector<Message> perform(const CheckQuotationsJob& job);

}  // namespace pleach::api

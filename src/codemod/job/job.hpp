// Rules over many files, on several threads. What is reported, and its order, do not depend on their number.
#pragma once

#include "codemod/files/selection.hpp"
#include "codemod/rules/rules.hpp"
#include "exec/executor.hpp"

namespace pleach::internal::codemod {

struct Job {
  RuleSource rules;
  Selection selection = {};
  bool reads_stdin = false;  // In place of files. The selection gives its language.
  bool writes = false;       // The files, or for standard input the whole result, in place of a diff.
  bool is_json = false;
  std::optional<std::string> checker = {};  // A shell command that must accept each result.
  unsigned threads = 1;
  Seconds timeout{60};  // For each file, as are the other limits.
  ReduceSettings settings = {};
};

/// Called on the thread that runs the job. What they throw ends it, with no file half written.
struct Audience {
  std::function<void(std::string_view)> on_output;
  std::function<void(std::string_view)> on_error_output;  // What the rules write to stderr.
  std::function<void(const Diagnostic&)> on_message;
  std::function<void(std::size_t done, std::size_t all, bool is_compiling)> on_progress;
};

struct Summary {
  struct Skipped {
    std::string path;
    Diagnostic why;
  };

  std::size_t files = 0;
  std::size_t parsed = 0;
  std::size_t affected = 0;  // Changed, or with matches.
  std::size_t outside = 0;   // Of the files in the diff, those that are not in or under the current folder.
  std::size_t matches = 0;
  std::size_t left_sites = 0;
  std::vector<std::string> syntax_errors = {};  // The first of each file that has any, as `path:line:column`.
  std::vector<Skipped> skipped = {};
  api::Statistics statistics = {};
};

/// Throws Rejected or Error, having touched no file, if the rules have mistakes.
[[nodiscard]] Summary perform(const Job& job, const Audience& audience);

}  // namespace pleach::internal::codemod

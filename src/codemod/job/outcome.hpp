// What became of one file.
#pragma once

#include "codemod/job/watching.hpp"
#include "platform/source_text.hpp"

namespace pleach::internal::codemod {

/// A file's new text, which is not written until the `--verify` command has judged all files.
struct PendingWrite {
  SourceText file;
  std::string text;
};

struct Outcome {
  bool was_parsed = false;
  bool is_affected = false;
  std::size_t matches = 0;
  api::SourceJob::Findings findings = {};
  std::string output = {};
  std::string error_output = {};
  std::optional<Diagnostic> skip_reason = {};  // Set if the file was skipped.
  std::vector<Diagnostic> left_sites = {};
  std::optional<std::string> syntax_error = {};  // The first syntax error, as `path:line:column`.
  std::optional<PendingWrite> pending = {};
  std::vector<std::pair<std::string, std::string>> gathered = {};  // Each module's name and result, as ATerm text.
  WatchReport watched = {};
  bool ran_on_vm = false;
  bool ran_natively = false;
  exec::Seconds running = {};
  std::size_t memory = 0;
};

}  // namespace pleach::internal::codemod

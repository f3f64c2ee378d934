// RewriteJob, SearchJob and CheckQuotationsJob.
#include <pleach/engine/source_jobs.hpp>

#include "api/errors.hpp"
#include "codemod/job/job.hpp"
#include "codemod/languages/languages.hpp"
#include "platform/file.hpp"
#include "platform/terminal.hpp"

namespace pleach::api {
namespace {

codemod::RuleSource rule_source(const SourceJob& job, bool is_search, const std::optional<std::string>& replacement) {
  if (job.rules.empty() != job.pattern.has_value()) throw detail::misuse("give either a file of rules or a pattern");
  if (!is_search && job.pattern.has_value() != replacement.has_value()) {
    throw detail::misuse("a pattern and its replacement must be given together");
  }
  if (!job.program.grammar.empty() && !job.files.language.empty())
    throw detail::misuse("give a grammar or a language, but not both");
  if (job.pattern) return codemod::rules_for_pattern(*job.pattern, replacement, job.program);
  return {exec::location_of(job.rules, job.program, read_source(job.rules)), {job.strategy, is_search}};
}

codemod::Job internal_job(const SourceJob& job, codemod::RuleSource rules, const ContextOptions& context) {
  const SourceFiles& files = job.files;
  if (files.reads_stdin &&
      ((files.language.empty() && job.program.grammar.empty()) || !files.paths.empty() || !files.lists.empty())) {
    throw detail::misuse("a job that reads stdin needs a language, and takes no paths");
  }
  if (!files.reads_stdin && files.paths.empty() && files.lists.empty()) throw detail::misuse("the job names no files");
  const unsigned threads = job.threads == 0 ? usable_cores() : job.threads;
  rules.compiling = exec::compile_options(job.program, context);
  rules.compiling.threads = threads;
  exec::Limits limits = exec::limits_of(context);
  limits.timeout.reset();
  limits.allows_files &= job.rules_may_use_files;
  const codemod::Table* language = files.language.empty() ? nullptr : &codemod::table_named(files.language);
  return {.rules = std::move(rules),
          .selection = {files.paths, files.lists, files.globs, language, files.obeys_gitignore,
                        !job.program.grammar.empty()},
          .reads_stdin = files.reads_stdin,
          .is_json = job.as_json,
          .threads = threads,
          .timeout = context.timeout.value_or(codemod::default_timeout),
          .limits = limits};
}

codemod::Observers observers_of(const SourceJob& job, const JobOptions& options) {
  return {.on_output = job.on_output ? job.on_output : write_stdout,
          .on_error_output = job.on_error_output ? job.on_error_output : write_stderr,
          .on_file_message =
              [&](const Diagnostic& each) {
                if (job.on_file_message) job.on_file_message(detail::message_of(each));
              },
          .on_progress =
              [&](const Progress& progress) {
                if (options.context.on_progress) options.context.on_progress(progress);
              }};
}

SourceJob::Summary run_on_sources(const SourceJob& job, const std::function<codemod::Job()>& prepare,
                                  const JobOptions& options) {
  SourceJob::Summary summary;
  detail::stream_diagnostics(
      [&](Diagnostics& diagnostics) { summary = perform(prepare(), observers_of(job, options), diagnostics); },
      options.on_warning);
  return summary;
}

}  // namespace

SourceJob::Summary perform(const RewriteJob& job, const JobOptions& options) {
  const auto prepare = [&] {
    if (job.verify && trimmed(*job.verify).empty()) throw detail::misuse("`verify` needs a command");
    codemod::Job result = internal_job(job, rule_source(job, false, job.replacement), options.context);
    result.writes = job.writes;
    result.checker = job.verify;
    return result;
  };
  return run_on_sources(job, prepare, options);
}

SourceJob::Summary perform(const SearchJob& job, const JobOptions& options) {
  const auto prepare = [&] { return internal_job(job, rule_source(job, true, std::nullopt), options.context); };
  return run_on_sources(job, prepare, options);
}

std::vector<Message> perform(const CheckQuotationsJob& job) {
  return detail::gather_diagnostics([&](Diagnostics& diagnostics) {
    const codemod::Language& language = codemod::language_of(codemod::table_named(job.language));
    codemod::check_rules({job.path, job.include_folders}, language, diagnostics);
  });
}

}  // namespace pleach::api

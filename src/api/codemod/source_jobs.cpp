// RewriteJob, SearchJob, LintJob and CheckQuotationsJob.
#include <pleach/engine/source_jobs.hpp>

#include "api/errors.hpp"
#include "api/jobs/job.hpp"
#include "codemod/job/job.hpp"
#include "codemod/languages/languages.hpp"
#include "exec/tracing.hpp"
#include "platform/file.hpp"
#include "platform/terminal.hpp"

namespace pleach::api {
namespace {

using Mode = codemod::Purpose::Mode;

codemod::RuleSource rule_source(const SourceJob& job, bool is_search, const std::optional<std::string>& replacement) {
  if (job.rules.empty() != job.pattern.has_value()) throw detail::misuse("give either a file of rules or a pattern");
  if (!is_search && job.pattern.has_value() != replacement.has_value()) {
    throw detail::misuse("a pattern and its replacement must be given together");
  }
  if (!job.program.grammar.empty() && !job.files.language.empty())
    throw detail::misuse("give a grammar or a language, but not both");
  if (job.pattern) return codemod::rules_for_pattern(*job.pattern, replacement, job.program);
  return {exec::location_of(job.rules, job.program, read_source(job.rules)),
          {job.strategy, is_search ? Mode::search : Mode::rewrite}};
}

std::vector<codemod::RuleSource> modules_of(const LintJob& job, Diagnostics& diagnostics) {
  if (job.rules.empty() || job.pattern || !job.program.grammar.empty())
    throw detail::misuse("a lint job takes only rules, and no grammar");
  return codemod::lint_modules(job.rules, job.program, diagnostics);
}

codemod::Job internal_job(const SourceJob& job, std::vector<codemod::RuleSource> modules, const JobOptions& options) {
  const ContextOptions& context = options.context;
  const trace::Detail detail = exec::detail_for(options.watch);
  if (options.watch.page) throw detail::misuse("a job on source code has no trace page");
  if (job.saves_gathered && !job.loads_gathered.empty())
    throw detail::misuse("a job saves or loads what is gathered, but not both");
  if (!job.program.grammar.empty() &&
      (detail != trace::Detail::nothing || !job.usings.empty() || job.saves_gathered || !job.loads_gathered.empty()))
    throw detail::misuse("with a grammar there are no imports, no `gather` and no traces");
  const SourceFiles& files = job.files;
  if (files.reads_stdin &&
      ((files.language.empty() && job.program.grammar.empty()) || !files.paths.empty() || !files.lists.empty())) {
    throw detail::misuse("a job that reads stdin needs a language, and takes no paths");
  }
  if (!files.reads_stdin && files.paths.empty() && files.lists.empty()) throw detail::misuse("the job names no files");
  const unsigned threads = job.threads == 0 ? usable_cores() : job.threads;
  for (codemod::RuleSource& module : modules) {
    module.compiling = exec::compile_options(job.program, context, detail);
    module.compiling.threads = threads;
    module.purpose.is_exact = job.is_exact;
    module.purpose.explains = !options.watch.explained.empty();
    for (const std::string& text : job.usings) module.purpose.usings.push_back(make_source("<using>", text));
    if (job.saves_gathered) detail::refuse_to_overwrite(*job.saves_gathered, {module.location.main});
  }
  exec::Limits limits = exec::limits_of(context);
  limits.timeout.reset();
  limits.allows_files &= job.rules_may_use_files;
  const codemod::Table* language = files.language.empty() ? nullptr : &codemod::table_named(files.language);
  return {.modules = std::move(modules),
          .selection = {files.paths, files.lists, files.globs, language, files.obeys_gitignore,
                        !job.program.grammar.empty()},
          .reads_stdin = files.reads_stdin,
          .is_json = job.as_json,
          .gathered_from = job.loads_gathered,
          .gathers_to = job.saves_gathered,
          .watch = options.watch,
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

SourceJob::Summary run_on_sources(const SourceJob& job, const std::function<codemod::Job(Diagnostics&)>& prepare,
                                  const JobOptions& options) {
  SourceJob::Summary summary;
  detail::stream_diagnostics(
      [&](Diagnostics& diagnostics) {
        summary = perform(prepare(diagnostics), observers_of(job, options), diagnostics);
      },
      options.on_warning);
  return summary;
}

}  // namespace

SourceJob::Summary perform(const RewriteJob& job, const JobOptions& options) {
  const auto prepare = [&](Diagnostics& /*unused*/) {
    if (job.on_change && (job.files.reads_stdin || !job.program.grammar.empty()))
      throw detail::misuse("`on_change` needs files, and no grammar");
    if (job.verify && trimmed(*job.verify).empty()) throw detail::misuse("`verify` needs a command");
    codemod::Job result = internal_job(job, {rule_source(job, false, job.replacement)}, options);
    result.ask = job.on_change;
    result.writes = job.writes;
    result.checker = job.verify;
    return result;
  };
  return run_on_sources(job, prepare, options);
}

SourceJob::Summary perform(const SearchJob& job, const JobOptions& options) {
  const auto prepare = [&](Diagnostics& /*unused*/) {
    return internal_job(job, {rule_source(job, true, std::nullopt)}, options);
  };
  return run_on_sources(job, prepare, options);
}

SourceJob::Summary perform(const LintJob& job, const JobOptions& options) {
  const auto prepare = [&](Diagnostics& diagnostics) {
    if (job.fixes && job.files.reads_stdin) throw detail::misuse("fixes need files to be written to");
    codemod::Job result = internal_job(job, modules_of(job, diagnostics), options);
    result.is_json = false;
    result.format = job.format;
    result.writes = job.fixes;
    return result;
  };
  return run_on_sources(job, prepare, options);
}

std::vector<Message> perform(const CheckQuotationsJob& job) {
  return detail::gather_diagnostics([&](Diagnostics& diagnostics) {
    const stratego::Location location{
        .path = job.path, .include_folders = job.include_folders, .main = read_source(job.path)};
    const std::vector<const codemod::Table*> languages = job.language.empty()
                                                             ? codemod::declared_languages(location.main)
                                                             : std::vector{&codemod::table_named(job.language)};
    if (languages.empty()) stratego::check(location, diagnostics);
    for (const codemod::Table* each : languages)
      codemod::check_rules(location, codemod::language_of(*each), diagnostics);
  });
}

}  // namespace pleach::api

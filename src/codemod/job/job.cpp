#include "codemod/job/job.hpp"

#include <algorithm>
#include <thread>

#include "codemod/job/diff.hpp"
#include "codemod/job/file_queue.hpp"
#include "codemod/job/findings.hpp"
#include "codemod/job/language_rules.hpp"
#include "codemod/job/listing.hpp"
#include "codemod/job/worker.hpp"

namespace pleach::internal::codemod {
namespace {

/// Carries out a Job on the caller's thread: starts the worker threads, and reports their outcomes.
class Scheduler {
 public:
  Scheduler(const Job& job, const Observers& observers) : job_(job), observers_(observers) {}

  Summary run(Diagnostics& diagnostics) && {
    if (job_.reads_stdin) {
      files_.push_back({"-", job_.selection.language, true});
    } else {
      files_ = select_files(
          job_.selection, [&] { observers_.on_progress({}); }, observers_.on_file_message);
    }
    if (job_.mode() == Purpose::Mode::lint) std::ranges::sort(files_, {}, &SourcePath::path);
    rules_ = compile_for_files(job_, files_, diagnostics);
    for (const auto& [table, modules] : rules_) {
      for (const Rules& rules : modules) programs_.push_back(&rules);
    }
    if (job_.mode() == Purpose::Mode::lint && !programs_.empty() &&
        std::ranges::all_of(programs_, [](const Rules* each) { return each->lint.empty(); }))
      throw Error(no_lint_rules(job_.modules[0].location.path));
    watched_.select(job_.watch, programs_);
    if (job_.reads_stdin) read_stdin();
    // With the native engine, wait for the C++ compiler here, so that its time and errors do not count against a file.
    for (const Rules* rules : programs_) rules->program->tiering().prepare([&] { poll_compilers(0); });
    gather(diagnostics);
    if (job_.gathers_to) {
      // A shard that lacks a file must not pass for a whole one.
      if (std::ranges::none_of(summary_.skipped, &api::SourceJob::SkippedFile::is_error))
        gathered_.save(*job_.gathers_to);
    } else {
      run_rules();
    }
    for (const Rules* rules : programs_) rules->program->tiering().catch_up([&] { poll_compilers(files_.size()); });
    if (const std::string text = watched_.text(job_.watch); !text.empty()) observers_.on_error_output(text);
    summary_.statistics.engine =
        exec::engine_name(has_run_on_vm_, has_run_natively_ || (!has_run_on_vm_ && has_native_code()));
    return std::move(summary_);
  }

 private:
  void read_stdin() {
    try {
      input_.emplace("-");
    } catch (const Error& failure) {
      files_[0].skip(failure.diagnostic());
    }
  }

  [[nodiscard]] bool is_sarif() const { return job_.format == api::LintJob::Format::sarif; }

  /// Fills gathered_, from saved files or by running `gather` on every file.
  void gather(Diagnostics& diagnostics) {
    std::vector<std::string> modules;
    for (const Rules* rules : programs_) {
      if (rules->services.has_gather) modules.push_back(rules->name);
    }
    if (modules.empty() && !programs_.empty() && (job_.gathers_to || !job_.gathered_from.empty())) {
      throw Error(error(Code::usage, {}, "the rules have no `gather`")
                      .note("it is a strategy with no parameters, in a module that imports `pleach/names`"));
    }
    if (modules.empty()) return;
    for (const std::string& path : job_.gathered_from) gathered_.load(path, modules);
    if (!job_.gathered_from.empty()) return;
    process_files(nullptr, [&](const SourcePath& file, std::unique_ptr<Outcome> outcome) {
      const std::string path = job_.reads_stdin ? "<stdin>" : file.path();
      for (auto& [module, result] : outcome->gathered) gathered_.add(module, path, std::move(result));
      if (job_.gathers_to) return report(file, *outcome);
      if (outcome->syntax_error) syntax_errors_.emplace(&file, std::move(*outcome->syntax_error));
      watched_.add(outcome->watched);
      if (const std::string printed = outcome->output + outcome->error_output; !printed.empty())
        observers_.on_error_output(printed);
      // Without the facts of one file, the rules could make wrong changes to the others.
      if (!outcome->skip_reason || outcome->skip_reason->severity != Severity::error) return;
      const Diagnostic cause = std::move(*outcome->skip_reason)
                                   .note(formatted("so `gather` has no result for `{}`, and no file is touched", path));
      if (is_limit(cause.code)) throw Error(cause);
      diagnostics.report(cause);
      throw Rejected();
    });
  }

  void run_rules() {
    if (is_sarif()) observers_.on_output(sarif_opening(rules_));
    process_files(&gathered_, [&](const SourcePath& file, std::unique_ptr<Outcome> outcome) {
      if (outcome->pending) {
        pending_.emplace_back(&file, std::move(outcome));
      } else {
        report(file, *outcome);
      }
    });
    write_pending();
    if (is_sarif()) observers_.on_output(sarif_closing(summary_));
  }

  Outcome process(Worker& worker, const SourcePath& file) const {
    return file.skip_reason ? Outcome{.skip_reason = *file.skip_reason}
                            : worker.process(file, input_, rules_.at(file.language));
  }

  /// Gives each file to a worker, and its outcome to `take`, in the order of the files.
  void process_files(const GatheredResults* gathered,
                     const std::function<void(const SourcePath&, std::unique_ptr<Outcome>)>& take) {
    FileQueue queue(files_.size());
    if (job_.ask && gathered != nullptr) {
      Worker worker(job_, gathered, queue.is_cancelled());
      for (std::size_t index = 0; index < files_.size() && !worker.has_quit(); ++index) {
        poll_compilers(index);
        take(files_[index], std::make_unique<Outcome>(process(worker, files_[index])));
      }
      return;
    }
    std::vector<std::jthread> threads;
    // `canceller` is destroyed before `threads`, so after an exception the workers are stopped before they are joined.
    const std::unique_ptr<FileQueue, void (*)(FileQueue*)> canceller(&queue, [](FileQueue* each) { each->cancel(); });
    for (std::size_t i = 0; i < std::min<std::size_t>(job_.threads, files_.size()); ++i) {
      threads.emplace_back([&] {
        Worker worker(job_, gathered, queue.is_cancelled());
        while (const std::optional<std::size_t> index = queue.take_file())
          queue.put(*index, process(worker, files_[*index]));
      });
    }
    for (std::size_t index = 0; index < files_.size();) {
      poll_compilers(queue.done());
      if (std::unique_ptr<Outcome> outcome = queue.take_outcome(index)) take(files_[index++], std::move(outcome));
    }
  }

  void write_pending() {
    for (auto& [file, outcome] : pending_) {
      observers_.on_progress({.files_done = files_.size(), .files = files_.size()});
      try {
        outcome->pending->file.replace(outcome->pending->text);
      } catch (const Error& failure) {
        *outcome = {.was_parsed = true, .skip_reason = failure.diagnostic()};
      } catch (const std::system_error& failure) {
        *outcome = {.was_parsed = true, .skip_reason = error(Code::io, {}, "{}", failure.what())};
      }
      report(*file, *outcome);
    }
  }

  /// Polls the C++ compilation of the rules for each language, which workers do only while they run those rules. Also
  /// reports progress.
  void poll_compilers(std::size_t files_done) {
    api::Progress progress{.files_done = files_done, .files = files_.size()};
    for (const Rules* rules : programs_) {
      rules->program->tiering().poll();
      progress.is_compiling |= rules->program->tiering().is_compiling();
    }
    observers_.on_progress(progress);
  }

  [[nodiscard]] bool has_native_code() const {
    return std::ranges::any_of(programs_, [](const Rules* each) { return each->program->tiering().code() != nullptr; });
  }

  void report(const SourcePath& file, Outcome& outcome) {
    ++summary_.files;
    summary_.parsed += outcome.was_parsed ? 1 : 0;
    summary_.affected += outcome.is_affected ? 1 : 0;
    const bool has_diff = outcome.is_affected && job_.mode() == Purpose::Mode::rewrite && !job_.writes && !job_.is_json;
    if (has_diff && name_in_diff(file.path()).is_outside) ++summary_.outside;
    summary_.matches += outcome.matches;
    summary_.findings += outcome.findings;
    watched_.add(outcome.watched);
    if (is_sarif() && !outcome.output.empty() && !std::exchange(has_results_, true)) outcome.output.erase(0, 1);
    has_run_on_vm_ |= outcome.ran_on_vm;
    has_run_natively_ |= outcome.ran_natively;
    summary_.statistics.running += outcome.running;
    summary_.statistics.memory = std::max(summary_.statistics.memory, outcome.memory);
    if (!outcome.error_output.empty()) observers_.on_error_output(outcome.error_output);
    if (!outcome.output.empty()) observers_.on_output(outcome.output);
    if (const auto known = syntax_errors_.find(&file); !outcome.was_parsed && known != syntax_errors_.end())
      outcome.syntax_error = known->second;
    if (outcome.syntax_error) summary_.syntax_errors.push_back(std::move(*outcome.syntax_error));
    summary_.left_sites += outcome.left_sites.size();
    for (const Diagnostic& site : outcome.left_sites) observers_.on_file_message(site);
    if (outcome.skip_reason) report_skipped(job_.reads_stdin ? "<stdin>" : file.path(), *outcome.skip_reason);
  }

  void report_skipped(const std::string& path, const Diagnostic& why) {
    if (job_.is_json) observers_.on_output(skipped_as_json(path, why));
    const bool is_error = why.severity == Severity::error;
    if (is_error) {
      const bool names_file =
          (why.span.file && why.span.file->path == path) || why.message.find('`' + path + '`') != std::string::npos;
      observers_.on_file_message(names_file ? why : Diagnostic(why).note(formatted("in `{}`", path)));
    }
    summary_.skipped.push_back({path, why.message, is_error, is_limit(why.code)});
  }

  const Job& job_;
  const Observers& observers_;
  std::vector<SourcePath> files_;
  RulesByLanguage rules_;
  std::vector<const Rules*> programs_;  // All of rules_.
  GatheredResults gathered_;
  std::map<const SourcePath*, std::string> syntax_errors_;  // Those that `gather` met, which may have hidden facts.
  WatchReport watched_;
  bool has_results_ = false;         // Whether a SARIF result has been written.
  std::optional<SourceText> input_;  // The text of stdin.
  std::vector<std::pair<const SourcePath*, std::unique_ptr<Outcome>>> pending_;
  bool has_run_on_vm_ = false;
  bool has_run_natively_ = false;
  Summary summary_;
};

}  // namespace

Summary perform(const Job& job, const Observers& observers, Diagnostics& diagnostics) {
  return Scheduler(job, observers).run(diagnostics);
}

}  // namespace pleach::internal::codemod

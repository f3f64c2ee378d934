#include "codemod/job/job.hpp"

#include <algorithm>
#include <thread>

#include "codemod/job/diff.hpp"
#include "codemod/job/file_queue.hpp"
#include "codemod/job/language_rules.hpp"
#include "codemod/job/listing.hpp"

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
    rules_ = compile_for_files(job_, files_, diagnostics);
    if (job_.reads_stdin) read_stdin();
    // With the native engine, wait for the C++ compiler here, so that its time and errors do not count against a file.
    for (const auto& [table, rules] : rules_) rules.program->tiering().prepare([&] { poll_compilers(0); });
    process_files();
    for (const auto& [table, rules] : rules_) rules.program->tiering().catch_up([&] { poll_compilers(files_.size()); });
    write_pending();
    summary_.statistics.engine =
        exec::engine_name(has_run_on_vm_, has_run_natively_ || (!has_run_on_vm_ && has_native_code()));
    return std::move(summary_);
  }

 private:
  void read_stdin() {
    try {
      input_.emplace("-");
    } catch (const Error& failure) {
      files_[0].skip_reason = failure.diagnostic();
    }
  }

  void process_files() {
    FileQueue queue(files_.size());
    std::vector<std::jthread> threads;
    // `canceller` is destroyed before `threads`, so after an exception the workers are stopped before they are joined.
    const std::unique_ptr<FileQueue, void (*)(FileQueue*)> canceller(&queue, [](FileQueue* each) { each->cancel(); });
    for (std::size_t i = 0; i < std::min<std::size_t>(job_.threads, files_.size()); ++i) {
      threads.emplace_back([&] {
        Worker worker(job_, queue.is_cancelled());
        while (const std::optional<std::size_t> index = queue.take_file()) {
          const SourcePath& file = files_[*index];
          queue.put(*index, file.skip_reason ? Outcome{.skip_reason = file.skip_reason}
                                             : worker.process(file, input_, rules_.at(file.language)));
        }
      });
    }
    for (std::size_t index = 0; index < files_.size();) {
      poll_compilers(queue.done());
      std::unique_ptr<Outcome> outcome = queue.take_outcome(index);
      if (!outcome) continue;
      if (outcome->pending) {
        pending_.emplace_back(&files_[index++], std::move(outcome));
      } else {
        report(files_[index++], *outcome);
      }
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
    for (const auto& [table, rules] : rules_) {
      rules.program->tiering().poll();
      progress.is_compiling |= rules.program->tiering().is_compiling();
    }
    observers_.on_progress(progress);
  }

  [[nodiscard]] bool has_native_code() const {
    return std::ranges::any_of(rules_,
                               [](const auto& each) { return each.second.program->tiering().code() != nullptr; });
  }

  void report(const SourcePath& file, Outcome& outcome) {
    ++summary_.files;
    summary_.parsed += outcome.was_parsed ? 1 : 0;
    summary_.affected += outcome.is_affected ? 1 : 0;
    const bool has_diff = outcome.is_affected && !job_.rules.purpose.is_search && !job_.writes && !job_.is_json;
    if (has_diff && name_in_diff(file.path).is_outside) ++summary_.outside;
    summary_.matches += outcome.matches;
    has_run_on_vm_ |= outcome.ran_on_vm;
    has_run_natively_ |= outcome.ran_natively;
    summary_.statistics.running += outcome.running;
    summary_.statistics.memory = std::max(summary_.statistics.memory, outcome.memory);
    if (!outcome.error_output.empty()) observers_.on_error_output(outcome.error_output);
    if (!outcome.output.empty()) observers_.on_output(outcome.output);
    if (outcome.syntax_error) summary_.syntax_errors.push_back(std::move(*outcome.syntax_error));
    summary_.left_sites += outcome.left_sites.size();
    for (const Diagnostic& site : outcome.left_sites) observers_.on_file_message(site);
    if (outcome.skip_reason) report_skipped(job_.reads_stdin ? "<stdin>" : file.path, *outcome.skip_reason);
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

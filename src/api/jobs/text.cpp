// ParseTextJob and FormatJob.
#include "api/grammar.hpp"
#include "api/jobs/job.hpp"
#include "formats/term_format.hpp"
#include "platform/source_text.hpp"
#include "support/limits.hpp"

namespace pleach::api {
namespace {

/// The limits of a job that runs no rules, and so has no Session.
class TextLimits {
 public:
  explicit TextLimits(const JobOptions& options)
      : options_(options), budget_(exec::limits_of(options.context).max_memory) {}

  [[nodiscard]] sdf::Limits get() {
    return {budget_, [this] { poll(); }};
  }
  [[nodiscard]] Budget& budget() { return budget_; }

 private:
  void poll() const {
    const ContextOptions& context = options_.context;
    if (budget_.exceeded()) throw internal::Error(memory_limit_error(budget_.cap()));
    if (context.timeout && std::chrono::steady_clock::now() - start_ > *context.timeout)
      throw internal::Error(time_limit_error(*context.timeout));
    if (context.on_progress) context.on_progress({.memory = budget_.used()});
  }

  const JobOptions& options_;
  Budget budget_;
  std::chrono::steady_clock::time_point start_ = options_.start.value_or(std::chrono::steady_clock::now());
};

void write_term_of_text(const sdf::Language& language, const ParseTextJob& job, const JobOptions& options) {
  const Source source = read_source(job.input);
  detail::refuse_to_overwrite(job.output, {source}, "the input");
  detail::refuse_to_overwrite(job.output, language.grammar().sources(), "the grammar");
  TextLimits limits(options);
  pleach::detail::Cells cells{};
  Heap heap(cells, limits.budget());
  SymbolTable symbols;
  const sdf::Ambiguities ambiguities = job.allows_ambiguity ? sdf::Ambiguities::keep : sdf::Ambiguities::refuse;
  // The term is never released: freeing the whole heap is faster than freeing it node by node.
  const Word term = language.parse(source, {job.sort, false, ambiguities}, heap, symbols, limits.get()).release();
  const auto report_writing = [&] {
    if (options.context.on_progress) options.context.on_progress({.is_writing = true});
  };
  report_writing();
  AtomicFile file(job.output);
  fill(
      file, [&](Output& output) { write_term(job.to, term, symbols, output); }, report_writing);
}

bool format_file(const sdf::Language& language, const FormatJob& job, const JobOptions& options) {
  if (job.action == FormatJob::Action::write && job.path == "-")
    throw detail::misuse("standard input cannot be replaced");
  const SourceText file(job.path);
  TextLimits limits(options);
  const std::string text = language.format(file.source(), job.sort, limits.get());
  if (options.context.on_progress) options.context.on_progress({.is_writing = true});
  if (job.action == FormatJob::Action::print) write_file("-", text);
  if (job.action == FormatJob::Action::write && text != file.text()) file.replace(text);
  return text != file.text();
}

}  // namespace

void perform(const Grammar& grammar, const ParseTextJob& job, const JobOptions& options) {
  detail::translate_errors([&] { write_term_of_text(detail::LoadedGrammar::of(grammar), job, options); });
}

bool perform(const Grammar& grammar, const FormatJob& job, const JobOptions& options) {
  return detail::translating_errors([&] { return format_file(detail::LoadedGrammar::of(grammar), job, options); });
}

}  // namespace pleach::api

#include "api/jobs/job.hpp"

#include <filesystem>

#include "platform/atomic_file.hpp"

namespace pleach::api::detail {
namespace {

bool is_same_file(const std::string& one, const std::string& other) {
  std::error_code ignored;
  return std::filesystem::equivalent(one, other, ignored);
}

}  // namespace

void refuse_to_overwrite(const std::string& output, const std::vector<Source>& sources, std::string_view what) {
  for (const Source& source : sources) {
    if (is_same_file(output, source->path)) throw misuse(formatted("the output `{}` would replace {}", output, what));
  }
}

void refuse_to_overwrite(const WatchOptions& watch, const std::optional<std::string>& input, const std::string& output,
                         const std::vector<Source>& sources) {
  if (!watch.page) return;
  refuse_to_overwrite(*watch.page, sources);
  if (*watch.page == output || is_same_file(*watch.page, output) || (input && is_same_file(*watch.page, *input))) {
    throw misuse(formatted("the page `{}` needs a file of its own", *watch.page));
  }
}

JobSession::JobSession(exec::CompiledProgram::Ptr program, JobOptions options, exec::Hooks hooks)
    : options_(std::move(options)), session_(std::move(program), limits(), with_progress(std::move(hooks))) {}

JobSession::~JobSession() {
  if (options_.on_end) options_.on_end(session_.statistics());
}

exec::Limits JobSession::limits() const {
  exec::Limits limits = exec::limits_of(options_.context);
  limits.start = options_.start;
  return limits;
}

exec::Hooks JobSession::with_progress(exec::Hooks hooks) {
  // Call `on_progress` once now. If the caller was interrupted while the program loaded, it can stop the job here,
  // before the job has any effect.
  report({});
  hooks.on_progress = [this](const Progress& progress) {
    if (on_tick_) on_tick_();
    report(progress);
  };
  return hooks;
}

void JobSession::report(Progress progress) const {
  std::tie(progress.term, progress.terms) = position_;
  if (options_.context.on_progress) options_.context.on_progress(progress);
}

Output JobSession::output_to(AtomicFile& file) {
  return Output([this, &file](std::string_view bytes) {
    report({.is_writing = true});
    file.write(bytes);
    // Only the last block is shorter than the buffer. A complete result must not be lost to the time limit.
    if (bytes.size() >= Output::capacity) session_.check_time();
  });
}

}  // namespace pleach::api::detail

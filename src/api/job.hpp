// What jobs share: a reducer or a runner that tells of its progress, and a place for results.
#pragma once

#include <filesystem>
#include <pleach/engine/jobs.hpp>

#include "api/program.hpp"
#include "formats/output.hpp"
#include "platform/file.hpp"

namespace pleach::api::detail {

/// Throws Error if writing to `output` would replace one of the files that the rules came from.
inline void refuse_to_overwrite(const std::string& output, const std::vector<Source>& sources) {
  for (const Source& source : sources) {
    if (std::error_code ignored; std::filesystem::equivalent(output, source->path, ignored)) {
      throw misuse(formatted("the output `{}` would replace the rules", output));
    }
  }
}

/// The same for the page of a trace, which must not replace the input or the output either.
inline void refuse_to_overwrite(const WatchOptions& watch, const std::optional<std::string>& input,
                                const std::string& output, const std::vector<Source>& sources) {
  if (!watch.page) return;
  refuse_to_overwrite(*watch.page, sources);
  if (std::error_code ignored; *watch.page == output || std::filesystem::equivalent(*watch.page, output, ignored) ||
                               (input && std::filesystem::equivalent(*watch.page, *input, ignored))) {
    throw misuse(formatted("the page `{}` needs a file of its own", *watch.page));
  }
}

template <typename Machine>
class Job {
 public:
  template <typename Rules>
  Job(Rules rules, ReduceSettings settings, JobOptions options)
      : options_(std::move(options)), machine_(std::move(rules), with_progress(std::move(settings))) {}
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;

  ~Job() {
    if (options_.on_end) options_.on_end(machine_.statistics());
  }

  [[nodiscard]] Machine* operator->() { return &machine_; }
  [[nodiscard]] const SymbolTable& symbols() { return machine_.context().symbols(); }

  void at_term(std::size_t term, std::size_t terms) { position_ = {term, terms}; }

  /// A buffer in front of `file`, which the time limit and on_progress can stop.
  [[nodiscard]] Output output_to(AtomicFile& file) {
    return Output([this, &file](std::string_view bytes) {
      tell({.is_writing = true});
      file.write(bytes);
      // Only a full buffer means that more is coming.
      if (bytes.size() >= Output::capacity) machine_.check_time();
    });
  }

  /// Called now and then while rules run.
  void while_waiting(std::function<void()> action) { while_waiting_ = std::move(action); }

 private:
  void tell(Progress progress) const {
    std::tie(progress.term, progress.terms) = position_;
    if (options_.context.on_progress) options_.context.on_progress(progress);
  }

  ReduceSettings with_progress(ReduceSettings settings) {
    tell({});
    settings.start = options_.start;
    settings.on_progress = [this](const Progress& progress) {
      if (while_waiting_) while_waiting_();
      tell(progress);
    };
    return settings;
  }

  JobOptions options_;
  std::pair<std::size_t, std::size_t> position_ = {1, 1};
  std::function<void()> while_waiting_;
  Machine machine_;
};

}  // namespace pleach::api::detail

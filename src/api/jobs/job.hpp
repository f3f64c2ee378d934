// What the jobs share: checks on their output paths, and a session that reports to the job's callbacks.
#pragma once

#include <pleach/engine/jobs.hpp>

#include "api/program.hpp"
#include "exec/session.hpp"
#include "formats/output.hpp"
#include "platform/atomic_file.hpp"
#include "platform/file.hpp"

namespace pleach::api::detail {

/// Throws Error if writing to `output` would replace one of `sources`, which the message calls `what`.
void refuse_to_overwrite(const std::string& output, const std::vector<Source>& sources,
                         std::string_view what = "the rules");

/// Throws Error if the trace page would replace the rules, the input or the output.
void refuse_to_overwrite(const WatchOptions& watch, const std::optional<std::string>& input, const std::string& output,
                         const std::vector<Source>& sources);

/// A Session with the limits in `options`. It calls their `on_progress` as it runs, and `on_end` when it is destroyed.
class JobSession {
 public:
  JobSession(exec::CompiledProgram::Ptr program, JobOptions options, exec::Hooks hooks = {});
  JobSession(const JobSession&) = delete;
  JobSession& operator=(const JobSession&) = delete;
  ~JobSession();

  [[nodiscard]] exec::Session* operator->() { return &session_; }
  [[nodiscard]] const SymbolTable& symbols() { return session_.context().symbols(); }

  /// For progress reports: this is term number `term` of `terms`.
  void set_position(std::size_t term, std::size_t terms) { position_ = {term, terms}; }

  /// `action` is called many times a second while rules run.
  void on_tick(std::function<void()> action) { on_tick_ = std::move(action); }

  /// Returns an Output that writes to `file`. The time limit and `on_progress` can stop a long write.
  [[nodiscard]] Output output_to(AtomicFile& file);

 private:
  [[nodiscard]] exec::Limits limits() const;
  [[nodiscard]] exec::Hooks with_progress(exec::Hooks hooks);
  void report(Progress progress) const;

  JobOptions options_;
  std::pair<std::size_t, std::size_t> position_ = {1, 1};
  std::function<void()> on_tick_;
  exec::Session session_;
};

}  // namespace pleach::api::detail

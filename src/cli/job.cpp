#include "cli/job.hpp"

#include <filesystem>

namespace pleach::cli {
namespace {

ir::RuleSystem ordered(ir::RuleSystem system, const RunOptions& options) {
  if (options.by_specificity) ir::order_by_specificity(system);
  return system;
}

}  // namespace

void refuse_to_overwrite(const std::string& output, const std::vector<Source>& sources) {
  for (const Source& source : sources) {
    if (std::error_code ignored; std::filesystem::equivalent(output, source->path, ignored)) {
      throw Error(error(Code::usage, {}, "the output `{}` would replace the rules", output));
    }
  }
}

Job::Job(ir::RuleSystem system, const RunOptions& options, Console& console)
    : console_(console),
      show_statistics_(options.show_statistics),
      reducer_(ordered(std::move(system), options), with_progress(options.settings)) {}

Job::~Job() {
  if (show_statistics_) console_.report(reducer_.statistics());
}

ReduceSettings Job::with_progress(ReduceSettings settings) {
  Console::defer_signals();
  settings.on_progress = [this](const Progress& progress) {
    if (while_waiting_) while_waiting_();
    console_.progress(activity_, progress);
  };
  return settings;
}

Output Job::output_to(AtomicFile& file) {
  return Output([this, &file](std::string_view bytes) {
    console_.clear_progress();
    file.write(bytes);
    Console::stop_if_signalled();
    // Only a full buffer means that more is coming.
    if (bytes.size() >= Output::capacity) reducer_.check_time();
  });
}

}  // namespace pleach::cli

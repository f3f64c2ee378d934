// `reduce` and `run`, which are the library's jobs.
#include "cli/commands.hpp"

namespace pleach::cli {

api::JobOptions job_options(const RunOptions& run, std::string activity, Console& console) {
  api::JobOptions options{run.context, [&](const api::Message& warning) { console.print(warning); }};
  options.context.on_progress = [&console, activity = std::move(activity)](const api::Progress& progress) {
    console.progress(activity, progress);
  };
  if (run.show_statistics) options.on_end = [&](const api::Statistics& statistics) { console.report(statistics); };
  return options;
}

api::Program with_warnings_shown(api::Program program, Console& console) {
  for (const api::Message& warning : program.warnings()) console.print(warning);
  return program;
}

void run(const ReduceCommand& command, Console& console) {
  perform(with_warnings_shown(api::Program::from_file(command.file, command.run.program), console), command.job,
          job_options(command.run, "reducing", console));
}

void run(const RunCommand& command, Console& console) {
  api::ProgramOptions options = command.run.program;
  options.strategies = {command.job.strategy};
  perform(with_warnings_shown(api::Program::from_file(command.file, std::move(options)), console), command.job,
          job_options(command.run, "running", console));
}

}  // namespace pleach::cli

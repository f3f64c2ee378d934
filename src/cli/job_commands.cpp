// The commands that are one job of the library each.
#include "api/tram_flags.hpp"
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

std::string tram_help() {
  std::string text = "Flags, carried out from left to right:\n";
  for (const auto& flag : api::detail::tram_flags) {
    text += formatted("  -{} {:<25}{}\n", flag.letter, flag.value, flag.help);
  }
  return text + "\nExample:\n  echo 'plus(s(z),s(z))' | pleach tram -P examples/peano.trm -T - -r -O";
}

void run(const TramCommand& command, Console& console) {
  perform(api::TramJob{command.flags, command.run.program}, job_options(command.run, "reducing", console));
}

void run(const ConvertCommand& command, Console& console) {
  const api::ConvertJob::Cost cost =
      perform(command.job, [&] { console.progress("converting", {.is_writing = true}); });
  if (!command.show_statistics) return;
  const std::string report = formatted("reading:   {:.3f} s\nwriting:   {:.3f} s\nmemory:    {}\n",
                                       cost.reading.count(), cost.writing.count(), byte_size(cost.memory));
  std::fputs(report.c_str(), stderr);
}

}  // namespace pleach::cli

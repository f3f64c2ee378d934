// `reduce`, `run`, `tram` and `convert`, each of which runs one job of the library.
#include "api/jobs/tram_flags.hpp"
#include "cli/commands/commands.hpp"
#include "cli/commands/watch_flags.hpp"

namespace pleach::internal::cli {
namespace {

template <typename Job>
struct JobCommand {
  std::string file;
  Job job;
  RunOptions run;
  api::WatchOptions watch;

  void perform_job(std::string activity, Console& console) const {
    // A trace page is written after the run has ended, even at a limit, so the watchdog must not end the process then.
    api::JobOptions options = watch.page ? job_options(run, std::move(activity), console)
                                         : enforced_options(run, std::move(activity), console);
    options.watch = watch;
    options.watch.on_text = [&](std::string_view text) { console.print(text); };
    perform(with_warnings_shown(api::Program::from_file(file, run.program), console), job, options);
  }
};

std::string tram_help() {
  std::string text = "Flags, carried out from left to right:\n";
  for (const auto& flag : api::tram_flags) {
    text += formatted("  -{} {:<25}{}\n", flag.letter, flag.value, flag.help);
  }
  return text + "\nExample:\n  echo 'plus(s(z),s(z))' | pleach tram -P examples/peano.trm -T - -r -O";
}

}  // namespace

Action reduce_command(Flags& flags) {
  const auto command = std::make_shared<JobCommand<api::ReduceJob>>();
  flags.operand("FILE", "Rules in REC (.rec), Tram (.trm) or ARI (.ari)", command->file).required();
  add_job_flags(flags, command->job);
  add_reduction_flags(flags, command->run);
  add_watch_flags(flags, command->watch);
  flags.footer(
      "Without -e or -i, it reduces the terms under a REC file's EVAL.\n\n"
      "Example:\n  pleach reduce examples/peano.trm -e 'times(s(s(z)),s(s(z)))'");
  return [=](Console& console) { command->perform_job("reducing", console); };
}

Action run_command(Flags& flags) {
  const auto command = std::make_shared<JobCommand<api::RunJob>>();
  flags.operand("PROG", "The main module (.str or .str2)", command->file).required();
  add_include_flag(flags, command->run.program.include_folders);
  add_main_flag(flags, command->job.strategy);
  add_grammar_flags(flags, command->run.program, "An SDF3 grammar for the input, for quotations and for --to source");
  add_job_flags(flags, command->job);
  flags.value("--input-sort", "SORT", "Refuse an input that does not have this sort of the program's signature",
              [=](const std::string& value) { command->job.input_sort = value; });
  flags.value("--output-sort", "SORT", "Fail if the result does not have this sort",
              [=](const std::string& value) { command->job.output_sort = value; });
  add_engine_flags(flags, command->run);
  add_watch_flags(flags, command->watch);
  flags.footer(
      "Without -i, the program gets the list of its name and the words after --.\n\n"
      "Example:\n  pleach run examples/stratego/simplify.str -i examples/stratego/simplify.aterm");
  return [=](Console& console) {
    command->run.program.strategies = {command->job.strategy};
    command->perform_job("running", console);
  };
}

Action tram_command(Flags& flags) {
  const auto command = std::make_shared<JobCommand<api::TramJob>>();
  add_reduction_flags(flags, command->run);
  flags.keep_others(command->job.flags);
  flags.footer(tram_help());
  return [=](Console& console) {
    command->job.program = command->run.program;
    perform(command->job, enforced_options(command->run, "reducing", console));
  };
}

Action convert_command(Flags& flags) {
  const auto command = std::make_shared<JobCommand<api::ConvertJob>>();
  flags.operand("FILE", "The term to read (default: stdin)", command->job.input);
  flags.text("-o", "OUT", "The file to write (default: stdout)", command->job.output);
  add_format_flags(flags, command->job.from, command->job.to);
  flags.toggle("--stats", "Report times and memory on stderr", command->run.show_statistics);
  flags.footer("Example:\n  echo 'Add(1,2)' | pleach convert --to json");
  return [=](Console& console) {
    const api::ConvertJob::Cost cost =
        perform(command->job, [&] { console.progress("converting", {.is_writing = true}); });
    if (!command->run.show_statistics) return;
    const std::string report = formatted("reading:   {:.3f} s\nwriting:   {:.3f} s\nmemory:    {}\n",
                                         cost.reading.count(), cost.writing.count(), byte_size(cost.memory));
    console.print(report);
  };
}

}  // namespace pleach::internal::cli

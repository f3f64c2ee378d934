// The main function of an executable from `pleach compile`. It acts as `pleach reduce` or `pleach run` does, on the
// program that is built in.
#include "api/standalone.hpp"

#include "cli/common_flags.hpp"

namespace pleach::internal::cli {
namespace {

void reduce_standalone(int argc, char** argv, const detail::Standalone& program, Console& console) {
  api::ReduceJob job;
  RunOptions run;
  const auto declare = [&](Flags& flags) {
    add_job_flags(flags, job);
    add_strategy_flag(flags, run.context);
    add_limit_flags(flags, run);
  };
  const std::string summary =
      formatted("Prints normal forms under the rules of {}, one per line.", program.files[0].path);
  if (!parse_flags(summary, declare, argc, argv)) return;
  const api::Program rules = with_warnings_shown(api::load_standalone(program, run.program), console);
  perform(rules, job, enforced_options(run, "reducing", console));
}

void run_standalone(int argc, char** argv, const detail::Standalone& program, Console& console) {
  const api::Program strategies = with_warnings_shown(api::load_standalone(program, {}), console);
  api::RunJob job{.strategy = program.main_strategy, .name = argv[0]};
  RunOptions run;
  std::vector<std::string> words;
  const auto declare = [&](Flags& flags) {
    add_job_flags(flags, job);
    add_limit_flags(flags, run);
    flags.operands("ARGUMENT", "A word for the strategy", words);
    flags.footer(
        "Without -i, the strategy gets the list of this program's name, its arguments, and the words after --.");
  };
  if (api::parses_own_arguments(strategies)) {
    job.arguments.assign(argv + 1, argv + argc);
  } else if (!parse_flags(formatted("Runs the strategy `{}` of {}.", job.strategy, program.files[0].path), declare,
                          argc, argv)) {
    return;
  }
  job.arguments.insert(job.arguments.begin(), words.begin(), words.end());
  perform(strategies, job, enforced_options(run, "running", console));
}

}  // namespace
}  // namespace pleach::internal::cli

extern "C" int pleach::detail::pleach_standalone_main(int argc, char** argv, const Standalone* program) {
  using namespace internal::cli;
  Console console;
  return console.run([&] {
    const auto start = program->main_strategy == nullptr ? reduce_standalone : run_standalone;
    start(argc, argv, *program, console);
  });
}

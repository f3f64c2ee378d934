// The main function of what `pleach compile` makes: `pleach reduce` or `pleach run`, with the program and its code
// built in.
//
// It reads the embedded sources as pleach did, and so arrives at the Program that the code was made for.
#include "api/program.hpp"
#include "cli/commands.hpp"
#include "exec/session.hpp"

namespace pleach::internal::cli {
namespace {

using api::detail::Access;

api::Program load_built_in(const detail::Standalone& program, const std::vector<Source>& sources,
                           api::ProgramOptions options, Console& console) {
  return with_warnings_shown(Access::load(sources[0]->path, nullptr, std::move(options),
                                          {sources, program.module, {program.disabled_passes}, program.sorted_module}),
                             console);
}

void reduce_standalone(int argc, char** argv, const detail::Standalone& program, const std::vector<Source>& sources,
                       Console& console) {
  api::ReduceJob job;
  RunOptions run;
  const auto declare = [&](Flags& flags) {
    add_job_flags(flags, job);
    add_strategy_flag(flags, run.context);
    add_limit_flags(flags, run);
  };
  const std::string summary = formatted("Prints normal forms under the rules of {}, one a line.", sources[0]->path);
  if (!parse_flags(summary, declare, argc, argv)) return;
  if (program.by_specificity) run.program.order = api::Order::specificity;
  perform(load_built_in(program, sources, run.program, console), job, enforced_options(run, "reducing", console));
}

void run_standalone(int argc, char** argv, const detail::Standalone& program, const std::vector<Source>& sources,
                    Console& console) {
  api::ProgramOptions options{.strategies = {program.main_strategy}};
  for (const char* const* folder = program.include_folders; *folder != nullptr; ++folder) {
    options.include_folders.emplace_back(*folder);
  }
  const api::Program strategies = load_built_in(program, sources, std::move(options), console);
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
  if (is_tool(*std::get<stratego::Compiled>(Access::loaded(strategies)->code).module.program)) {
    job.arguments.assign(argv + 1, argv + argc);
  } else if (!parse_flags(formatted("Runs the strategy `{}` of {}.", job.strategy, sources[0]->path), declare, argc,
                          argv)) {
    return;
  }
  job.arguments.insert(job.arguments.begin(), words.begin(), words.end());
  perform(strategies, job, enforced_options(run, "running", console));
}

}  // namespace
}  // namespace pleach::internal::cli

extern "C" int pleach::detail::pleach_standalone_main(int argc, char** argv, const Standalone* program) {
  using namespace internal;
  cli::Console console;
  return console.run([&] {
    std::vector<Source> sources;
    for (const EmbeddedFile& file : std::span(program->files, program->file_count)) {
      sources.push_back(make_source(file.path, std::string(file.text, file.size)));
    }
    const auto start = program->main_strategy == nullptr ? cli::reduce_standalone : cli::run_standalone;
    start(argc, argv, *program, sources, console);
  });
}

// The main function of what `pleach compile` makes: `pleach reduce` or `pleach run`, with the program and its code
// built in.
//
// It reads the embedded sources as pleach did, and so arrives at the Program that the code was made for.
#include <algorithm>

#include "cli/commands.hpp"
#include "reduce/runner.hpp"

namespace pleach::cli {
namespace {

void reduce_standalone(int argc, char** argv, const detail::Standalone& program, const std::vector<Source>& sources,
                       Console& console) {
  std::optional<ReduceCommand> command = parse_standalone_command_line(argc, argv, sources[0]->path);
  if (!command) return;
  command->run.by_specificity = program.by_specificity;
  command->run.settings.uses_memos = command->run.settings.passes.has(ir::Pass::memo);
  command->run.settings.passes.disabled = program.disabled_passes;
  command->run.settings.linked_code = program.module;
  run(*command, console, [&](const std::string& path) {
    const auto source = std::ranges::find(sources, path, &SourceFile::path);
    if (source == sources.end()) throw Error(error(Code::io, {}, "`{}` is not built in", path));
    return *source;
  });
}

void run_standalone(int argc, char** argv, const detail::Standalone& program, const std::vector<Source>& sources,
                    Console& console) {
  RunCommand command{.program = {sources[0]->path, {}, sources}, .main = program.main_strategy, .name = argv[0]};
  for (const char* const* folder = program.include_folders; *folder != nullptr; ++folder) {
    command.program.include_folders.emplace_back(*folder);
  }
  ReduceSettings& settings = command.run.settings;
  settings.passes.disabled = program.disabled_passes;
  stratego::Compiled compiled = compile_program(command, console);
  if (is_tool(*compiled.module.program)) {
    command.arguments.assign(argv + 1, argv + argc);
  } else if (!parse_standalone_command_line(argc, argv, command)) {
    return;
  }
  // The code that is built in counts no steps.
  if (settings.max_steps) compiled = compile_program(command, console);
  settings.engine = EngineChoice::vm;
  settings.linked_code = settings.max_steps ? nullptr : program.module;
  run(command, std::move(compiled), console);
}

}  // namespace
}  // namespace pleach::cli

extern "C" int pleach::detail::pleach_standalone_main(int argc, char** argv, const Standalone* program) {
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

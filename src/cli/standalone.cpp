// The main function of what `pleach compile` makes: `pleach reduce`, with its rules and their code built in.
//
// It reads the embedded sources as pleach did, and so arrives at the Program that the code was made for.
#include <algorithm>

#include "cli/commands.hpp"

extern "C" int pleach::detail::pleach_standalone_main(int argc, char** argv, const Standalone* program) {
  const std::span files(program->files, program->file_count);
  const auto read_embedded = [&](const std::string& path) {
    const auto file = std::ranges::find_if(files, [&](const EmbeddedFile& each) { return each.path == path; });
    if (file == files.end()) throw Error(error(Code::io, {}, "`{}` is not built in", path));
    return make_source(path, std::string(file->text, file->size));
  };
  cli::Console console;
  return console.run([&] {
    std::optional<cli::ReduceCommand> command = cli::parse_standalone_command_line(argc, argv, files[0].path);
    if (!command) return;
    command->run.by_specificity = program->by_specificity;
    command->run.settings.passes.disabled = program->disabled_passes;
    command->run.settings.linked_code = program->module;
    cli::run(*command, console, read_embedded);
  });
}

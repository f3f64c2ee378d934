#include "api/job.hpp"
#include "cli/commands.hpp"
#include "native/compiler.hpp"
#include "native/emit.hpp"

namespace pleach::cli {
namespace {

std::string cpp_for(const CompileCommand& command, Console& console) {
  api::ProgramOptions options = command.program;
  options.strategies = {command.main};
  const api::Program program = with_warnings_shown(api::Program::from_file(command.file, options), console);
  const api::detail::Loaded& loaded = *api::detail::Access::loaded(program);
  api::detail::refuse_to_overwrite(command.output, loaded.sources());
  const ir::Passes passes = api::detail::passes_of(options);
  if (loaded.is_stratego()) {
    return native::emit_standalone(loaded.strategies(),
                                   {loaded.sources(), passes, false, command.main, options.include_folders});
  }
  return native::emit_standalone(ir::compile(loaded.rules().system, passes),
                                 {loaded.sources(), passes, options.order == api::Order::specificity});
}

}  // namespace

void run(const CompileCommand& command, Console& console) {
  const std::string source = cpp_for(command, console);
  Console::defer_signals();
  if (command.emit_cpp) return write_file(command.output, source);

  AtomicFile file(command.output, 0777);
  native::Compilation compilation(native::CompilerCommand::find(native::Product::executable), source);
  file.write(compilation.wait([&] { console.progress("making the executable", {.is_compiling = true}); }));
  file.commit();
}

}  // namespace pleach::cli

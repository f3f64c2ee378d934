#include "api/jobs/job.hpp"
#include "cli/commands.hpp"
#include "engines/native/compiler.hpp"
#include "engines/native/emit.hpp"

namespace pleach::internal::cli {
namespace {

struct CompileCommand {
  std::string file;
  std::string output;
  api::ProgramOptions program;
  std::string main = "main";
  bool emit_cpp = false;
};

std::vector<std::string> cpp_for(const CompileCommand& command, Console& console) {
  api::ProgramOptions options = command.program;
  options.strategies = {command.main};
  const api::Program program = with_warnings_shown(api::Program::from_file(command.file, options), console);
  const api::detail::LoadedProgram& loaded = *api::detail::LoadedProgram::of(program);
  api::detail::refuse_to_overwrite(command.output, loaded.sources());
  const ir::Passes passes = exec::passes_of(options);
  if (loaded.is_stratego()) {
    return native::emit_standalone(loaded.strategies(), nullptr,
                                   {loaded.sources(), passes, false, command.main, options.include_folders},
                                   command.emit_cpp);
  }
  const native::Provenance provenance{loaded.sources(), passes, options.order == api::Order::specificity};
  const ir::Module best = ir::compile(loaded.rules().system, passes);
  if (!best.relies_on_sorts()) return native::emit_standalone(best, nullptr, provenance, command.emit_cpp);
  const ir::Module general = ir::compile(loaded.rules().system, passes.without(ir::Pass::sorts));
  return native::emit_standalone(general, &best, provenance, command.emit_cpp);
}

void compile_program(const CompileCommand& command, Console& console) {
  const std::vector<std::string> sources = cpp_for(command, console);
  if (command.emit_cpp) return write_file(command.output, sources[0]);

  AtomicFile file(command.output, 0777);
  native::Compilation compilation(native::CompilerCommand::find(native::Product::executable), sources);
  file.write(compilation.wait([&] { console.progress("making the executable", {.is_compiling = true}); }));
  file.commit();
}

}  // namespace

Action compile_command(Flags& flags) {
  const auto command = std::make_shared<CompileCommand>();
  flags.operand("FILE", any_program_file, command->file).required();
  flags.text("-o", "OUT", "The file to write", command->output).required();
  flags.toggle("--emit-cpp", "Write the C++ instead", command->emit_cpp);
  add_include_flag(flags, command->program.include_folders);
  add_main_flag(flags, command->main);
  add_order_flag(flags, command->program);
  add_disable_flag(flags, command->program);
  add_memo_flag(flags, command->program);
  flags.footer("Example:\n  pleach compile examples/queens.rec -o queens && ./queens");
  return [=](Console& console) { compile_program(*command, console); };
}

}  // namespace pleach::internal::cli

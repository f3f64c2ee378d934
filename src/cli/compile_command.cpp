#include "cli/commands.hpp"
#include "cli/job.hpp"
#include "native/compiler.hpp"
#include "native/emit.hpp"

namespace pleach::cli {
namespace {

std::string cpp_for_strategies(const CompileCommand& command, Console& console) {
  const stratego::Compiled program = stratego::compile({command.file, command.include_folders},
                                                       {{command.main}, command.passes}, console.diagnostics());
  refuse_to_overwrite(command.output, program.sources);
  return native::emit_standalone(program.module,
                                 {program.sources, command.passes, false, command.main, command.include_folders});
}

std::string cpp_for_rules(const CompileCommand& command, Console& console) {
  trs::Spec spec = trs::load_spec(command.file, console.diagnostics());
  refuse_to_overwrite(command.output, spec.sources);
  if (command.by_specificity) ir::order_by_specificity(spec.system);
  return native::emit_standalone(ir::compile(std::move(spec.system), command.passes),
                                 {spec.sources, command.passes, command.by_specificity});
}

}  // namespace

void run(const CompileCommand& command, Console& console) {
  const std::string source =
      stratego::is_stratego_file(command.file) ? cpp_for_strategies(command, console) : cpp_for_rules(command, console);
  Console::defer_signals();
  if (command.emit_cpp) return write_file(command.output, source);

  AtomicFile file(command.output, 0777);
  native::Compilation compilation(native::CompilerCommand::find(native::Product::executable), source);
  file.write(compilation.wait(
      [&] { console.progress("making the executable", {.memory = 0, .rule = nullptr, .is_compiling = true}); }));
  file.commit();
}

}  // namespace pleach::cli

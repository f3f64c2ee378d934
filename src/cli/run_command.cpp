#include "cli/commands.hpp"
#include "cli/job.hpp"
#include "reduce/runner.hpp"

namespace pleach::cli {
namespace {

/// The program's name, and its arguments. A tool gets the flags for its input and output among them.
Term argument_list(const RunCommand& command, bool is_for_tool, Heap& heap) {
  ListBuilder list(heap);
  const auto add = [&](std::initializer_list<std::string_view> words) {
    for (const std::string_view word : words) list.add(make_string(heap, word));
  };
  add({command.name.empty() ? command.program.path : command.name});
  if (is_for_tool && command.input) add({"-i", *command.input});
  if (is_for_tool && command.output != "-") add({"-o", command.output});
  if (is_for_tool && command.from) add({"--from", format_names[static_cast<std::size_t>(*command.from)]});
  if (is_for_tool && command.to) add({"--to", format_names[static_cast<std::size_t>(*command.to)]});
  for (const std::string& argument : command.arguments) add({argument});
  return {heap, list.finish()};
}

}  // namespace

stratego::Compiled compile_program(const RunCommand& command, Console& console) {
  const ReduceSettings& settings = command.run.settings;
  return stratego::compile(command.program, {{command.main}, settings.passes, settings.max_steps.has_value()},
                           console.diagnostics());
}

void run(const RunCommand& command, Console& console) { run(command, compile_program(command, console), console); }

void run(const RunCommand& command, stratego::Compiled program, Console& console) {
  refuse_to_overwrite(command.output, program.sources);
  const bool is_for_tool = is_tool(*program.module.program);
  const bool reads_input = command.input && !is_for_tool;
  if (reads_input && !command.arguments.empty()) {
    throw Error(error(Code::usage, {}, "with -i the program gets that term, so it cannot get arguments too"));
  }
  const Source input = reads_input ? read_source(*command.input) : nullptr;
  // A path that cannot be written is refused before the work, and not after it.
  std::optional<AtomicFile> file;
  if (!is_for_tool) file.emplace(command.output);

  const SymbolId main = *stratego::entry_symbol(*program.module.program, command.main);
  Job<Runner> job(std::move(program.module), command.run, "running", console);
  const auto make_input = [&](Context& context) {
    if (!reads_input) return argument_list(command, is_for_tool, context.heap());
    return read_term(command.from.value_or(format_of(*command.input)), input, context.heap(), context.symbols());
  };
  // The heap goes as a whole, which is faster than node by node.
  const Word result = job->run(main, make_input).release();
  if (job->has_claimed_io()) return;
  if (!file) file.emplace(command.output);
  Output output = job.output_to(*file);
  write_term(command.to.value_or(format_of(command.output)), result, job.symbols(), output);
  output.flush();
  file->commit();
}

}  // namespace pleach::cli

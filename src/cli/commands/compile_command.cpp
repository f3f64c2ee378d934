#include "cli/commands/commands.hpp"

namespace pleach::internal::cli {
namespace {

struct CompileCommand {
  std::string file;
  api::ProgramOptions program;
  std::string main = "main";
  api::CompileJob job;
};

}  // namespace

Action compile_command(Flags& flags) {
  using Product = api::CompileJob::Product;
  const auto command = std::make_shared<CompileCommand>();
  flags.operand("FILE", any_program_file, command->file).required();
  const Flag output =
      flags.text("-o", "OUT", "The file to write; - is stdout. Required, except with --emit-ir", command->job.output);
  const Flag emit_cpp = flags.toggle("--emit-cpp", "Write the C++ in place of an executable",
                                     [=] { command->job.product = Product::cpp; });
  flags
      .toggle("--emit-ir", "Write the intermediate representation as text, in place of an executable",
              [=] { command->job.product = Product::ir; })
      .excludes(emit_cpp);
  flags.after_parsing([=] {
    if (output.was_given()) return;
    if (command->job.product != Product::ir) {
      throw Error(error(Code::usage, {}, "-o is required").help("see `pleach compile --help`"));
    }
    command->job.output = "-";
  });
  add_include_flag(flags, command->program.include_folders);
  add_main_flag(flags, command->main);
  add_grammar_flags(flags, command->program, "An SDF3 grammar for the input, for quotations and for --to source");
  add_order_flag(flags, command->program);
  add_disable_flag(flags, command->program);
  add_memo_flag(flags, command->program);
  flags.footer("Example:\n  pleach compile examples/queens.rec -o queens && ./queens");
  return [=](Console& console) {
    command->program.strategies = {command->main};
    command->job.on_progress = [&](const api::Progress& progress) {
      console.progress("making the executable", progress);
    };
    command->job.on_partial_code = [&](std::size_t compiled, std::size_t functions) {
      console.print(formatted(
          "pleach: compiling the {} hot functions of {}; the VM runs the rest. `--disable profile` compiles all\n",
          compiled, functions));
    };
    perform(with_warnings_shown(api::Program::from_file(command->file, command->program), console), command->job);
  };
}

}  // namespace pleach::internal::cli

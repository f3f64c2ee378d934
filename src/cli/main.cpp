#include "cli/commands/commands.hpp"

int main(int argc, char** argv) {
  using namespace pleach::internal::cli;
  constexpr Command commands[] = {
      {"reduce", "Print the normal forms of terms, one per line", reduce_command},
      {"run", "Run a Stratego program", run_command},
      {"tram", "Run the command line of TRAM.1", tram_command},
      {"test", "Run the tests in the comments of a file of rules", test_command},
      {"repl", "Try rules on terms at a prompt", repl_command},
      {"check", "Report the mistakes in files, without running them", check_command},
      {"lsp", "Serve an editor by the Language Server Protocol, on stdin and stdout", lsp_command},
      {"compile", "Make an executable that needs neither pleach nor a compiler", compile_command},
      {"convert", "Write a term in another format", convert_command},
      {"ag", "Compile an attribute grammar to a C++ header", ag_command},
      {"parse", "Print the term of a source file or of a pattern", parse_command},
      {"format", "Lay out source files by the templates of an SDF3 grammar", format_command},
#ifdef PLEACH_CODE
      {"rewrite", "Rewrite source code with Stratego rules", rewrite_command},
      {"search", "Find a pattern in source code", search_command},
      {"lint", "Report and fix what lint rules find in source code", lint_command},
#endif
  };
  Console console;
  return console.run([&] {
    if (const Action action = parse_command_line(commands, argc, argv)) action(console);
  });
}

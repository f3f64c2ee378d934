#include "ag/compile.hpp"
#include "cli/commands.hpp"
#include "stratego/compile.hpp"
#include "trs/spec.hpp"

namespace pleach::cli {

void run(const CheckCommand& command, Console& console) {
  bool has_errors = false;
  for (const std::string& file : command.files) {
    Diagnostics diagnostics([&](const Diagnostic& diagnostic) { console.print(diagnostic); });
    try {
      if (ag::is_grammar_file(file)) {
        ag::check(file, command.grammar, diagnostics);
      } else if (!stratego::is_stratego_file(file)) {
        static_cast<void>(trs::load_spec(file, diagnostics));
      } else if (command.is_syntax_only) {
        stratego::check_syntax(file, diagnostics);
      } else {
        stratego::check({file, command.grammar.include_folders}, diagnostics);
      }
    } catch (const Error& failure) {
      console.print(failure.diagnostic());
      has_errors = true;
    } catch (const Rejected&) {
      has_errors = true;
    }
  }
  if (has_errors) throw Rejected();
}

}  // namespace pleach::cli

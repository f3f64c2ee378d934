#include "ag/compile.hpp"
#include "api/errors.hpp"
#include "cli/commands.hpp"

namespace pleach::cli {
namespace {

std::vector<api::Message> warnings_in(const std::string& file, const CheckCommand& command) {
  if (!ag::is_grammar_file(file)) {
    return perform(api::CheckJob{file, command.grammar.include_folders, command.is_syntax_only});
  }
  return api::detail::gather_diagnostics(
      [&](Diagnostics& diagnostics) { ag::check(file, command.grammar, diagnostics); });
}

}  // namespace

void run(const CheckCommand& command, Console& console) {
  bool has_errors = false;
  for (const std::string& file : command.files) {
    try {
      for (const api::Message& warning : warnings_in(file, command)) console.print(warning);
    } catch (const api::Error& failure) {
      for (const api::Message& message : failure.messages()) console.print(message);
      has_errors = true;
    }
  }
  if (has_errors) throw Rejected();
}

}  // namespace pleach::cli

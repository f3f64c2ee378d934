#include <algorithm>
#include <pleach/engine/analysis.hpp>
#include <pleach/engine/source_jobs.hpp>

#include "ag/compile.hpp"
#include "cli/commands/check_json.hpp"
#include "cli/commands/commands.hpp"
#include "platform/terminal.hpp"
#include "sdf/grammar/modules.hpp"
#include "stratego/compile.hpp"

namespace pleach::internal::cli {
namespace {

struct CheckCommand {
  std::vector<std::string> files;
  ag::Options grammar;  // Its include folders are used for Stratego too.
  api::ProgramOptions rules;
  std::string language;  // The language of the quotations in Stratego modules.
  bool is_syntax_only = false;
  bool is_json = false;
  bool asks_confluence = false;
  bool asks_termination = false;
};

/// Returns the warnings for a rewrite system, a Stratego module or an SDF3 grammar.
std::vector<api::Message> check_program(const std::string& file, const CheckCommand& command) {
  const std::vector<std::string>& folders = command.grammar.include_folders;
#ifdef PLEACH_CODE
  if ((!command.language.empty() || command.rules.grammar.empty()) && !command.is_syntax_only &&
      stratego::is_stratego_file(file)) {
    return perform(api::CheckQuotationsJob{file, command.language, folders});
  }
#endif
  return perform(api::CheckJob{file, folders, command.is_syntax_only, command.rules.order, command.rules.grammar});
}

std::vector<api::Verdict> check_file(const std::string& file, const CheckCommand& command, Console& console) {
  const auto print = [&](const api::Message& warning) { console.print(warning); };
  if (command.asks_confluence || command.asks_termination) {
    if (ag::is_grammar_file(file) || sdf::is_grammar_file(file) || stratego::is_stratego_file(file)) {
      throw usage_error(formatted("`{}` needs rules in REC, Tram or ARI, which `{}` is not",
                                  command.asks_confluence ? "--confluence" : "--termination", file));
    }
    return perform(
        api::AnalysisJob{file, command.asks_confluence, command.asks_termination, command.rules.order, print});
  }
  if (ag::is_grammar_file(file)) {
    Diagnostics diagnostics = console.diagnostics();
    ag::check(file, command.grammar, diagnostics);
  } else {
    std::ranges::for_each(check_program(file, command), print);
  }
  return {};
}

void check_files(const CheckCommand& command, Console& console) {
  using Answer = api::Verdict::Answer;
  bool has_errors = false;
  std::vector<Answer> answers;
  for (const std::string& file : command.files) {
    // The lines are written afterwards, so that an error in writing them is not diverted too.
    const auto lines = std::make_shared<std::string>();
    if (command.is_json)
      console.divert_messages([lines, file](const api::Message& each) { *lines += message_as_json(each, file); });
    has_errors |= !console.attempt([&] {
      bool is_confluence = command.asks_confluence;  // That answer comes first.
      for (const api::Verdict& verdict : check_file(file, command, console)) {
        if (command.is_json) {
          *lines += verdict_as_json(verdict, std::exchange(is_confluence, false) ? "confluence" : "termination", file);
        } else {
          write_stdout((answers.empty() ? "" : "\n") + verdict.text);
        }
        answers.push_back(verdict.answer);
      }
    });
    console.divert_messages({});
    write_stdout(*lines);
  }
  if (has_errors) throw Rejected();
  if (std::ranges::count(answers, Answer::no) > 0) throw api::Error(api::Error::Kind::aborted, "the answer is NO");
  if (std::ranges::count(answers, Answer::maybe) > 0) throw api::Error(api::Error::Kind::limit, "the answer is MAYBE");
}

}  // namespace

Action check_command(Flags& flags) {
  const auto command = std::make_shared<CheckCommand>();
#ifdef PLEACH_CODE
  add_language_flag(flags, "Check Stratego as rules for source code in this language", command->language);
#endif
  flags
      .operands("FILE", formatted("{}; or a grammar in SDF3 (.sdf3); or an attribute grammar (.ag)", any_program_file),
                command->files)
      .required();
  flags.toggle("--confluence",
               "Answer whether rewrite rules are confluent, and list the critical pairs that do not join",
               command->asks_confluence);
  flags.toggle("--termination", "Answer whether rewrite rules terminate, with a proof or a loop",
               command->asks_termination);
  add_order_flag(flags, command->rules);
  add_attribute_grammar_flags(flags, command->grammar);
  flags.text("--grammar", "FILE", "Check Stratego as a program with this SDF3 grammar", command->rules.grammar);
  flags.toggle("--no-cycle-check", "Accept an attribute grammar with cycles",
               [=] { command->grammar.check_cycles = false; });
  flags.toggle("--syntax-only", "Only parse each Stratego module, and read no imports", command->is_syntax_only);
  flags.toggle("--json", "Print a line of JSON on stdout for each error, warning and answer", command->is_json);
  flags.footer(
      "An answer is YES, NO or MAYBE, with exit status 0, 1 or 3.\n\n"
      "Example:\n  pleach check examples/peano.trm --confluence --termination");
  return [=](Console& console) { check_files(*command, console); };
}

}  // namespace pleach::internal::cli

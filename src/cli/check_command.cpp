#include "ag/compile.hpp"
#include "api/analysis.hpp"
#include "api/errors.hpp"
#include "cli/commands.hpp"
#include "platform/file.hpp"
#include "stratego/compile.hpp"

namespace pleach::internal::cli {
namespace {

struct CheckCommand {
  std::vector<std::string> files;
  ag::Options grammar;  // Its include folders serve Stratego too.
  api::ProgramOptions rules;
  bool is_syntax_only = false;
  bool asks_confluence = false;
  bool asks_termination = false;
  ModuleCheck other_check;
};

/// The questions also make sense for rules that cannot run, which no api::Program holds.
std::vector<api::Verdict> answer_questions(const std::string& file, const CheckCommand& command, Console& console) {
  std::optional<trs::Spec> spec;
  const auto load = [&](Diagnostics& found) {
    spec = trs::load_spec(file, found, read_source, trs::Purpose::questions);
  };
  for (const api::Message& warning : api::detail::gather_diagnostics(load)) console.print(warning);
  exec::apply_order(command.rules.order, spec->system);
  std::vector<api::Verdict> verdicts;
  if (command.asks_confluence) verdicts.push_back(api::detail::verdict_of(*spec, trs::analysis::confluence));
  if (command.asks_termination) verdicts.push_back(api::detail::verdict_of(*spec, trs::analysis::termination));
  return verdicts;
}

std::vector<api::Verdict> check_file(const std::string& file, const CheckCommand& command, Console& console) {
  const bool asks = command.asks_confluence || command.asks_termination;
  std::vector<api::Message> warnings;
  if (!ag::is_grammar_file(file) && !stratego::is_stratego_file(file)) {
    if (asks) return answer_questions(file, command, console);
    warnings = check_cases(with_warnings_shown(api::Program::from_file(file, command.rules), console));
  } else if (asks) {
    throw api::detail::misuse(formatted("`{}` needs rules in REC, Tram or ARI, which `{}` is not",
                                        command.asks_confluence ? "--confluence" : "--termination", file));
  } else if (ag::is_grammar_file(file)) {
    warnings = api::detail::gather_diagnostics([&](Diagnostics& found) { ag::check(file, command.grammar, found); });
  } else {
    bool is_checked = false;
    warnings = api::detail::gather_diagnostics([&](Diagnostics& found) {
      is_checked = command.other_check && !command.is_syntax_only &&
                   command.other_check(file, command.grammar.include_folders, found);
    });
    if (!is_checked) warnings = perform(api::CheckJob{file, command.grammar.include_folders, command.is_syntax_only});
  }
  for (const api::Message& warning : warnings) console.print(warning);
  return {};
}

void check_files(const CheckCommand& command, Console& console) {
  using Answer = api::Verdict::Answer;
  bool has_errors = false;
  std::vector<Answer> answers;
  for (const std::string& file : command.files) {
    try {
      for (const api::Verdict& verdict : check_file(file, command, console)) {
        write_file("-", (answers.empty() ? "" : "\n") + verdict.text);
        answers.push_back(verdict.answer);
      }
    } catch (const api::Error& failure) {
      for (const api::Message& message : failure.messages()) console.print(message);
      has_errors = true;
    }
  }
  if (has_errors) throw Rejected();
  if (std::ranges::count(answers, Answer::no) > 0) throw api::Error(api::Error::Kind::aborted, "the answer is NO");
  if (std::ranges::count(answers, Answer::maybe) > 0) throw api::Error(api::Error::Kind::limit, "the answer is MAYBE");
}

}  // namespace

Action check_command(Flags& flags) { return check_command(flags, {}); }

Action check_command(Flags& flags, ModuleCheck other_check) {
  const auto command = std::make_shared<CheckCommand>();
  command->other_check = std::move(other_check);
  flags.operands("FILE", formatted("{}, or an attribute grammar (.ag)", any_program_file), command->files).required();
  flags.toggle("--confluence",
               "Answer whether rewrite rules are confluent, and list the critical pairs that do not join",
               command->asks_confluence);
  flags.toggle("--termination", "Answer whether rewrite rules terminate, with a proof or a loop",
               command->asks_termination);
  add_order_flag(flags, command->rules);
  add_grammar_flags(flags, command->grammar);
  flags.toggle("--no-cycle-check", "Accept an attribute grammar with cycles",
               [=] { command->grammar.check_cycles = false; });
  flags.toggle("--syntax-only", "Only parse each Stratego module, and read no imports", command->is_syntax_only);
  flags.footer(
      "An answer is YES, NO or MAYBE, with exit status 0, 1 or 3.\n\n"
      "Example:\n  pleach check examples/peano.trm --confluence --termination");
  return [=](Console& console) { check_files(*command, console); };
}

}  // namespace pleach::internal::cli

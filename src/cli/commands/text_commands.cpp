// `parse` and `format`.
#include <pleach/engine/grammar.hpp>
#include <pleach/engine/source_jobs.hpp>

#include "cli/commands/commands.hpp"
#include "formats/term_format.hpp"
#include "platform/terminal.hpp"
#include "support/render.hpp"

namespace pleach::internal::cli {
namespace {

struct ParseCommand {
  api::ParseJob job{.input = ""};
  std::optional<Format> to;
  RunOptions run;
  bool allows_ambiguity = false;
};

struct FormatCommand {
  std::vector<std::string> files;
  RunOptions run;
  api::FormatJob::Action action = api::FormatJob::Action::print;
};

void parse_file(ParseCommand& command, Console& console) {
  api::ParseJob& job = command.job;
  const api::ProgramOptions& program = command.run.program;
  if (!job.pattern && job.input.empty()) throw usage_error("expected a file, or -p");
  if (!program.grammar.empty()) {
    const api::JobOptions options = enforced_options(command.run, "parsing", console);
    return perform(api::Grammar::from_file(program.grammar, program.include_folders),
                   api::ParseTextJob{job.input, "-", command.to.value_or(Format::aterm), program.start_sort,
                                     command.allows_ambiguity},
                   options);
  }
#ifdef PLEACH_CODE
  job.to = command.to.value_or(Format::pretty);
  job.on_warning = [&](const api::Message& warning) { console.print(warning); };
  perform(job);
#else
  throw usage_error("--grammar is required");
#endif
}

void format_files(const FormatCommand& command, Console& console) {
  const api::ProgramOptions& program = command.run.program;
  const api::JobOptions options = enforced_options(command.run, "formatting", console);
  const api::Grammar grammar = api::Grammar::from_file(program.grammar, program.include_folders);
  bool has_errors = false;
  bool would_change = false;
  for (const std::string& file : command.files) {
    has_errors |= !console.attempt([&] {
      const bool differs = perform(grammar, api::FormatJob{file, command.action, program.start_sort}, options);
      if (!differs || command.action != api::FormatJob::Action::compare) return;
      would_change = true;
      write_stdout(printable(file) + '\n');
    });
  }
  if (has_errors) throw Rejected();
  if (would_change) throw api::Error(api::Error::Kind::aborted, "files would change");
}

}  // namespace

Action parse_command(Flags& flags) {
  const auto command = std::make_shared<ParseCommand>();
  api::ParseJob& job = command->job;
  const Flag file = flags.operand("FILE", "A source file; - is stdin", job.input);
  const Flag grammar = add_grammar_flags(flags, command->run.program, "The SDF3 grammar to parse by");
  const Flag input = flags.toggle("--stdin", "Read the source from stdin", [&job] { job.input = "-"; }).excludes(file);
  const Flag to =
      flags.value("--to", "FORMAT", "pretty (the default), aterm (the default with --grammar), json, sexpr, dot or svg",
                  [=](const std::string& value) {
                    command->to = static_cast<Format>(
                        choose("--to", value, {format_names.begin(), std::ranges::find(format_names, "source")}));
                  });
#ifdef PLEACH_CODE
  const Flag language =
      add_language_flag(flags, "The language (default: by the extension of the file)", job.language).excludes(grammar);
  flags
      .value("-p,--pattern", "PATTERN", "A pattern, in place of a file",
             [&job](const std::string& value) { job.pattern = value; })
      .only_once()
      .needs(language)
      .excludes(file)
      .excludes(input)
      .excludes(to);
  flags.after_parsing([=] {
    if (input.was_given() && !language.was_given() && !grammar.was_given())
      throw usage_error("--stdin requires --lang or --grammar");
  });
#else
  static_cast<void>(std::pair(input, to));
#endif
  flags
      .toggle("--allow-ambiguity", "With --grammar, give `amb([...])` for an ambiguity, in place of an error",
              command->allows_ambiguity)
      .needs(grammar);
  add_include_flag(flags, command->run.program.include_folders);
  add_resource_flags(flags, command->run.context);
  flags.footer(
      "The limits apply with --grammar.\n\nExample:\n  pleach parse examples/syntax/bill.calc --grammar "
      "examples/syntax/Calc.sdf3");
  return [=](Console& console) { parse_file(*command, console); };
}

Action format_command(Flags& flags) {
  using What = api::FormatJob::Action;
  const auto command = std::make_shared<FormatCommand>();
  flags.operands("FILE", "Source files; - is stdin", command->files).required();
  add_grammar_flags(flags, command->run.program, "The SDF3 grammar whose templates give the layout").required();
  const Flag write =
      flags.toggle("-w,--write", "Change the files, in place of printing them", [=] { command->action = What::write; });
  flags
      .toggle("--check", "List the files that would change, and exit with status 1 if there are any",
              [=] { command->action = What::compare; })
      .excludes(write);
  add_include_flag(flags, command->run.program.include_folders);
  add_resource_flags(flags, command->run.context);
  flags.footer(
      "Comments stay, and so does the term of each file.\n\nExample:\n  pleach format examples/syntax/bill.calc "
      "--grammar examples/syntax/Calc.sdf3");
  return [=](Console& console) { format_files(*command, console); };
}

}  // namespace pleach::internal::cli

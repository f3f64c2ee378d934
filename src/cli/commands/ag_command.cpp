#include <filesystem>

#include "ag/compile.hpp"
#include "cli/commands/commands.hpp"
#include "platform/file.hpp"

namespace pleach::internal::cli {
namespace {

struct AgCommand {
  std::string file;
  std::string output = "-";
  std::optional<std::string> depfile;
  std::optional<std::string> production;  // The production that --dot draws.
  bool lists_copy_rules = false;
  ag::Options grammar;
};

std::string escaped_for_make(std::string_view path) {
  std::string result;
  for (const char c : path) {
    if (c == ' ' || c == '#') result += '\\';
    result += c == '$' ? "$$" : std::string(1, c);
  }
  return result;
}

void compile_grammar(const AgCommand& command, Console& console) {
  Diagnostics diagnostics = console.diagnostics();
  const auto write = [](const std::string& path, const std::string& text, const std::vector<std::string>& sources) {
    for (const std::string& source : sources) {
      if (std::error_code ignored; !std::filesystem::equivalent(source, path, ignored)) continue;
      throw usage_error(formatted("writing `{}` would overwrite the grammar", path));
    }
    write_file(path, text);
  };
  if (command.production) {
    const std::string picture = ag::draw_production(command.file, *command.production, command.grammar, diagnostics);
    return write(command.output, picture, {command.file});
  }
  if (command.lists_copy_rules) {
    return write(command.output, ag::list_supplied_rules(command.file, command.grammar, diagnostics), {command.file});
  }
  const std::string name = command.output == "-" ? "<stdout>" : command.output;
  const ag::Header header = ag::compile(command.file, name, command.grammar, diagnostics);
  write(command.output, header.text, header.sources);
  if (!command.depfile) return;
  std::string rule = escaped_for_make(command.output) + ":";
  for (const std::string& source : header.sources) rule += " " + escaped_for_make(source);
  write(*command.depfile, rule + "\n", header.sources);
}

}  // namespace

Action ag_command(Flags& flags) {
  const auto command = std::make_shared<AgCommand>();
  flags.operand("FILE", "A grammar in UUAG's language (.ag or .lag)", command->file).required();
  const Flag output = flags.text("-o", "OUT", "The file to write (default: stdout)", command->output);
  add_attribute_grammar_flags(flags, command->grammar);
  const Flag depfile = flags.value("--depfile", "FILE", "List the files that were read, for Make or Ninja",
                                   [=](const std::string& value) { command->depfile = value; });
  const Flag dot =
      flags.value("--dot", "N.CON", "Draw a production's dependencies for Graphviz, in place of writing C++",
                  [=](const std::string& value) { command->production = value; });
  const Flag copy_rules = flags.toggle("--copy-rules", "List the copy rules that pleach adds, in place of writing C++",
                                       command->lists_copy_rules);
  depfile.needs(output).excludes(dot);
  copy_rules.excludes(depfile).excludes(dot);
  flags.footer("Example:\n  pleach ag examples/ag/repmin.ag -o repmin.hpp");
  return [=](Console& console) { compile_grammar(*command, console); };
}

}  // namespace pleach::internal::cli

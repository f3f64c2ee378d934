#include <filesystem>

#include "ag/compile.hpp"
#include "cli/commands.hpp"
#include "source/file.hpp"

namespace pleach::cli {
namespace {

std::string escaped_for_make(std::string_view path) {
  std::string result;
  for (const char c : path) {
    if (c == ' ' || c == '#') result += '\\';
    result += c == '$' ? "$$" : std::string(1, c);
  }
  return result;
}

}  // namespace

void run(const AgCommand& command, Console& console) {
  Diagnostics& diagnostics = console.diagnostics();
  const auto write = [](const std::string& path, const std::string& text, const std::vector<std::string>& sources) {
    for (const std::string& source : sources) {
      if (std::error_code ignored; !std::filesystem::equivalent(source, path, ignored)) continue;
      throw Error(error(Code::usage, {}, "writing `{}` would overwrite the grammar", path));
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

}  // namespace pleach::cli

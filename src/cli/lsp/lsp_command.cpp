#include "cli/commands/commands.hpp"
#include "cli/lsp/paths.hpp"
#include "cli/lsp/server.hpp"
#include "platform/channel.hpp"
#include "platform/file.hpp"
#include "platform/file_system.hpp"

namespace pleach::internal::cli {
namespace {

/// Makes the path of a flag absolute. A mistake in it ends the server at once, where an editor shows it best.
void locate(std::string& path) {
  if (path.empty()) return;
  if (!file_system::has_access(path, file_system::read_access)) throw_io_error("read", path);
  path = lsp::absolute_path(path);
}

void serve_stdio(lsp::Settings& settings) {
  for (const std::string& each : settings.dialect.include_folders)
    settings.program.include_folders.push_back(lsp::absolute_path(each));
  locate(settings.program.grammar);
  locate(settings.rules);
  const Channel channel;
  const lsp::Transport transport{[&] { return channel.has_input(); }, [&] { return channel.read(); },
                                 [&](std::string_view bytes) { channel.write(bytes); }};
  if (!lsp::serve(settings, transport)) throw api::Error(api::Error::Kind::aborted, "there was no `shutdown`");
}

}  // namespace

Action lsp_command(Flags& flags) {
  const auto settings = std::make_shared<lsp::Settings>();
  add_grammar_flags(flags, settings->program,
                    "The SDF3 grammar of Stratego programs, and of all files that are in no other language");
#ifdef PLEACH_CODE
  flags.text("--rules", "PATH", "Lint source files by this Stratego module, or folder of them", settings->rules);
#endif
  add_attribute_grammar_flags(flags, settings->dialect);
  add_resource_flags(flags, settings->limits);
  flags.toggle("--stdio", "Is ignored; some editors add it", [] {});
  flags.footer(
      "An editor starts this command. The limits apply to each parse by --grammar and each run of lint rules, and\n"
      "--timeout is 2 s by default.\n\n"
      "Example:\n  pleach lsp --grammar examples/syntax/Calc.sdf3");
  return [=](Console& /*unused*/) { serve_stdio(*settings); };
}

}  // namespace pleach::internal::cli

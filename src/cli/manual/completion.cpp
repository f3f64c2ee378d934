#include "cli/manual/manual.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

namespace pleach::internal::cli::manual {
namespace {

/// Where this script offers no words, bash falls back to completing file names.
constexpr std::string_view bash_frame = R"(_pleach() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}} words= flags=
  # Bash makes three words of --flag=value.
  if [[ $word == = ]]; then word=; elif [[ $previous == = ]]; then previous=${{COMP_WORDS[COMP_CWORD - 2]}}; fi
  if ((COMP_CWORD == 1)); then
    words='{}' flags='{}'
  else
    case ${{COMP_WORDS[1]}} in
{}    esac
  fi
  [[ $word != -* ]] || words=$flags
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}}
complete -o default -F _pleach pleach
)";

constexpr std::string_view zsh_frame = R"(#compdef pleach
_pleach() {{
  local context state state_descr line
  local -A opt_args
  local -a subcommands=({})
  _arguments{} '1: :{{_describe command subcommands}}' '*:: :->arguments' && return
  case $words[1] in
{}  esac
}}
if [[ $funcstack[1] == _pleach ]]; then _pleach "$@"; else compdef _pleach pleach; fi
)";

std::string spellings_in(const Topic& topic) {
  std::vector<std::string> all;
  for (const Option& option : topic.options) all.push_back(joined(option.spellings, " "));
  return joined(all, " ");
}

std::string bash_case(std::string_view pattern, const Topic& topic) {
  std::string text =
      formatted("      {})\n        flags='{}'\n        case $previous in\n", pattern, spellings_in(topic));
  for (const Option& option : topic.options) {
    if (option.kind.empty() || option.takes_file()) continue;
    const std::string action = option.takes_folder()    ? "compopt +o default -o dirnames"
                               : option.choices.empty() ? "compopt +o default"
                                                        : "words='" + joined(option.choices, " ") + "'";
    text += formatted("          {}) {} ;;\n", joined(option.spellings, " | "), action);
  }
  return text + "        esac ;;\n";
}

std::string zsh_word(std::string_view text) { return "\"" + backslashed(text, "\\\"$`") + "\""; }

std::string zsh_flags(const Topic& topic) {
  std::string text;
  for (const Option& option : topic.options) {
    const std::string action = option.takes_file()      ? "_files"
                               : option.takes_folder()  ? "_files -/"
                               : option.choices.empty() ? " "
                                                        : "(" + joined(option.choices, " ") + ")";
    const std::string value = option.kind.empty() ? "" : formatted(":{}:{}", backslashed(option.kind, ":"), action);
    for (const std::string& spelling : option.spellings) {
      const std::string_view sign = !value.empty() && spelling.starts_with("--") ? "=" : "";
      text +=
          " \\\n      " + zsh_word(formatted("*{}{}[{}]{}", spelling, sign, backslashed(option.help, "\\[]:"), value));
    }
  }
  return text;
}

std::string fish_word(std::string_view text) { return "'" + backslashed(text, "\\'") + "'"; }

std::string fish_flags(const std::string& condition, const Topic& topic) {
  std::string text;
  for (const Option& option : topic.options) {
    text += "complete -c pleach -n " + fish_word(condition);
    for (const std::string& spelling : option.spellings) {
      text += spelling.starts_with("--") ? " -l " + spelling.substr(2) : " -s " + spelling.substr(1);
    }
    if (!option.kind.empty()) text += option.takes_file() ? " -r" : " -x";
    if (option.takes_folder()) text += " -a '(__fish_complete_directories)'";
    if (!option.choices.empty()) text += " -a " + fish_word(joined(option.choices, " "));
    text += " -d " + fish_word(option.help) + "\n";
  }
  return text;
}

}  // namespace

std::string bash_completion(const Outline& outline) {
  std::vector<std::string> names;
  std::string cases;
  for (const Topic& command : outline.commands) {
    names.push_back(command.name);
    cases += bash_case(command.name, command);
  }
  return formatted(bash_frame, joined(names, " "), spellings_in(outline.program),
                   cases + bash_case("*", outline.program));
}

std::string zsh_completion(const Outline& outline) {
  std::string names;
  std::string cases;
  for (const Topic& command : outline.commands) {
    names += "\n    " + zsh_word(command.name + ":" + command.summary);
    cases += formatted("    {}) _arguments -S{} '*:file:_files' ;;\n", command.name, zsh_flags(command));
  }
  return formatted(zsh_frame, names, zsh_flags(outline.program), cases);
}

std::string fish_completion(const Outline& outline) {
  std::string text = fish_flags("__fish_use_subcommand", outline.program);
  for (const Topic& command : outline.commands) {
    text += formatted("complete -c pleach -n __fish_use_subcommand -f -a {} -d {}\n", command.name,
                      fish_word(command.summary));
    text += fish_flags("__fish_seen_subcommand_from " + command.name, command);
  }
  return text;
}

}  // namespace pleach::internal::cli::manual

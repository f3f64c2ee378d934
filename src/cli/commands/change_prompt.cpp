#include "cli/commands/change_prompt.hpp"

#include <iostream>

#include "platform/terminal.hpp"
#include "support/render.hpp"

namespace pleach::internal::cli {
namespace {

/// Makes a diff safe for a terminal, and colours its lines there.
std::string shown_diff(std::string_view diff, bool has_colour) {
  std::string text;
  for (std::string_view rest = diff; !rest.empty();) {
    std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    if (line.ends_with('\r')) line.remove_suffix(1);
    const std::string_view style = line.starts_with('+')   ? "32"
                                   : line.starts_with('-') ? "31"
                                   : line.starts_with('@') ? "36"
                                                           : "";
    text += has_colour && !style.empty() ? formatted("\x1b[{}m{}\x1b[0m\n", style, printable(line))
                                         : printable(line) + '\n';
  }
  return text;
}

}  // namespace

api::RewriteJob::Answer ask_about_change(std::string_view diff, Console& console) {
  constexpr std::string_view letters = "ynadq";  // In the order of Answer.
  console.progress("rewriting", {.is_writing = true});
  write_stdout(shown_diff(diff, console.has_colour() && is_terminal(Stream::output)));
  while (true) {
    write_stdout("Make this change [y,n,a,d,q,?]? ");
    std::string line;
    const bool has_answer = static_cast<bool>(std::getline(std::cin, line));
    if (!has_answer || !is_terminal(Stream::input)) write_stdout("\n");
    console.progress("rewriting", {.is_writing = true});
    if (!has_answer) return api::RewriteJob::Answer::quit;
    const std::string answer = lower_case(trimmed(line));
    if (const std::size_t index = letters.find(answer.substr(0, 1)); !answer.empty() && index != std::string_view::npos)
      return static_cast<api::RewriteJob::Answer>(index);
    write_stdout(
        "y - make this change\n"
        "n - do not make this change\n"
        "a - make this change, and all later ones in this file\n"
        "d - do not make this change, nor any later one in this file\n"
        "q - quit; the changes that you have accepted are written\n");
  }
}

}  // namespace pleach::internal::cli

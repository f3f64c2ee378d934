#include "cli/manual/manual.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

namespace pleach::internal::cli::manual {
namespace {

constexpr std::string_view description = R"(.SH DESCRIPTION
.B pleach
reduces terms under rewrite rules, runs Stratego programs, rewrites source code, and compiles attribute grammars.
Rules start at once in a virtual machine, and are compiled to native code if they run for long.
.PP
Results go to standard output, and all else to standard error.
A file named by
.B \-o
appears whole or not at all.
)";

constexpr std::string_view closing_sections = R"(.SH EXIT STATUS
.TP
.B 0
Success.
.TP
.B 1
The strategy or a test failed, \-\-check found a change, or lint reported an error or a warning.
.TP
.B 2
Wrong usage, or input that is rejected.
.TP
.B 3
A limit was reached.
.SH ENVIRONMENT
.TP
.B PLEACH_ENGINE
The engine, where no flag chooses one.
.TP
.B CXX
The compiler for native code (default: c++).
.TP
.B TMPDIR
Where the compiler works.
.TP
.B NO_COLOR
Turns colour off.
.SH FILES
.TP
.I $XDG_CACHE_HOME/pleach
Compiled code and profiles, which may be deleted at any time (default: \(ti/.cache/pleach).
.TP
.I $XDG_STATE_HOME/pleach/history
The history of the shell (default: \(ti/.local/state/pleach/history).
.SH SEE ALSO
The manual and the examples, in
.I share/doc/pleach
under the prefix where pleach is installed.
)";

/// Escapes a line for troff, so that nothing in it is read as a request, and dashes and quotes stay ASCII.
std::string roff(std::string_view text) {
  std::string result = "\\&";
  for (const char c : text) {
    switch (c) {
      case '\\': result += "\\e"; break;
      case '-': result += "\\-"; break;
      case '\'': result += "\\(aq"; break;
      case '`': result += "\\(ga"; break;
      case '^': result += "\\(ha"; break;
      case '~': result += "\\(ti"; break;
      default: result += c;
    }
  }
  return result;
}

std::string roff_paragraphs(std::string_view text) {
  std::string result = text.empty() ? "" : ".PP\n";
  for (std::size_t at = 0; at < text.size(); at = end_of_line(text, at) + 1) {
    const std::string_view line = text.substr(at, end_of_line(text, at) - at);
    result += line.empty() ? ".PP\n" : line.starts_with(' ') ? ".EX\n" + roff(line) + "\n.EE\n" : roff(line) + "\n";
  }
  return result;
}

std::string roff_details(const Topic& topic) {
  std::string text;
  for (const Operand& operand : topic.operands) {
    text += formatted(".TP\n\\fI{}\\fR\n{}\n", roff(operand.name), roff(operand.help));
  }
  for (const Option& option : topic.options) {
    const std::string value = option.kind.empty() ? "" : formatted(" \\fI{}\\fR", roff(option.kind));
    text += formatted(".TP\n\\fB{}\\fR{}\n{}\n", roff(joined(option.spellings)), value, roff(option.help));
  }
  return text + roff_paragraphs(topic.footer);
}

std::string synopsis_of(const Topic& command) {
  std::string text = "[FLAGS]";
  for (const Operand& operand : command.operands) {
    const std::string name = operand.name + (operand.is_repeated ? "..." : "");
    text += " " + (operand.is_required ? name : "[" + name + "]");
  }
  return formatted("\\fBpleach {}\\fR {}\n", command.name, roff(text));
}

}  // namespace

std::string man_page(const Outline& outline) {
  std::vector<std::string> synopses;
  std::string commands;
  for (const Topic& command : outline.commands) {
    synopses.push_back(synopsis_of(command));
    commands += formatted(".SS pleach {}\n{}.\n{}", command.name, roff(command.summary), roff_details(command));
  }
  return formatted(
      ".TH PLEACH 1 \"\" \"pleach {}\"\n.ad l\n.nh\n.SH NAME\npleach \\- {}\n.SH SYNOPSIS\n{}{}.SH OPTIONS\n{}.SH "
      "COMMANDS\n{}{}",
      outline.version, outline.program.summary, joined(synopses, ".br\n"), description, roff_details(outline.program),
      commands, closing_sections);
}

}  // namespace pleach::internal::cli::manual

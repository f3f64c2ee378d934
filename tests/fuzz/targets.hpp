// What the fuzzer can be aimed at. A target returns if pleach took the text or refused it in good order, and otherwise
// ends the process.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

#include "formats/term_format.hpp"
#include "platform/file.hpp"
#include "support/render.hpp"

namespace pleach::internal::fuzz {

/// Every program holds its terms after this line, one on each.
constexpr std::string_view divider = "\n%%\n";

void read_rules(const std::string& path, std::string_view text);
void parse_strategies(std::string_view text);
void compile_strategies(std::string_view text);
void read_grammar(std::string_view text);
/// Takes an SDF3 module, and after the divider texts in its language, one on each line.
void read_sdf3(std::string_view text);
/// Takes a file name, the divider, and the text.
void read_source(std::string_view text);
void read_data(Format format, std::string_view text);
/// Takes what a client sends to the language server.
void read_lsp_messages(std::string_view text);

/// Takes a program in any language. False if it could not be run.
bool compare_runs(std::string_view text, bool includes_native_code);

[[noreturn]] inline void report_fault(const std::string& what) {
  std::fprintf(stderr, "FAULT: %s\n", what.c_str());
  std::abort();
}

/// Wording a diagnostic is part of what is tested.
inline void check_wording(const Diagnostic& diagnostic) {
  const Span& span = diagnostic.span;
  if (span.file && span.offset > span.file->text.size()) report_fault("a place is past the end: " + diagnostic.message);
  if (render(diagnostic).find('\x1b') != std::string::npos) report_fault("a message can act on the terminal");
}

/// False if `work` refuses its input.
template <typename Work>
bool accepts(const Work& work) {
  Diagnostics diagnostics(check_wording);
  try {
    work(diagnostics);
    return diagnostics.errors() == 0;
  } catch (const Error& refusal) {
    check_wording(refusal.diagnostic());
  } catch (const Rejected&) {
    if (diagnostics.errors() == 0) report_fault("the input is rejected without a reason");
  }
  return false;
}

/// Throws Error past a megabyte, since a small term that shares its parts may have a vast text.
template <typename Write>
std::string written_by(const Write& write) {
  std::string text;
  Output output([&](std::string_view bytes) {
    if ((text += bytes).size() > 1 << 20) throw Error(error(Code::memory_limit, {}, "the text is too long"));
  });
  write(output);
  output.flush();
  return text;
}

}  // namespace pleach::internal::fuzz

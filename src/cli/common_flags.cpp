#include "cli/common_flags.hpp"

#include <charconv>
#include <cmath>

#include "formats/term_format.hpp"
#include "ir/compile.hpp"
#include "platform/environment.hpp"
#include "runtime/context.hpp"

namespace pleach::internal::cli {
namespace {

/// Parses the number at the start of `text`, and removes it.
template <typename Number>
std::optional<Number> take_number(std::string_view& text) {
  Number number{};
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return failure == std::errc() ? std::optional(number) : std::nullopt;
}

std::uint64_t parse_steps(const std::string& value) {
  std::string_view rest = value;
  const auto steps = take_number<std::uint64_t>(rest);
  if (!steps || !rest.empty()) throw bad_value("--max-steps", value, "a whole number");
  return *steps;
}

api::Seconds parse_seconds(const std::string& value) {
  std::string_view rest = value;
  const auto seconds = take_number<double>(rest);
  if (!seconds || !(*seconds > 0) || !(rest.empty() || rest == "s"))
    throw bad_value("--timeout", value, "a number of seconds above 0");
  return api::Seconds(*seconds);
}

std::size_t parse_memory(const std::string& value) {
  const std::string lower = lower_case(value);
  std::string_view unit = lower;
  const auto amount = take_number<double>(unit);
  for (const auto& [letter, shift] : {std::pair{"", 20}, {"k", 10}, {"m", 20}, {"g", 30}}) {
    const bool has_unit = unit == letter || (*letter != '\0' &&
                                             (unit == letter + std::string("b") || unit == letter + std::string("ib")));
    const double bytes = std::ldexp(amount.value_or(0), shift);
    if (has_unit && bytes >= 1 << 20 && bytes <= max_memory_cap) return static_cast<std::size_t>(bytes);
  }
  throw bad_value("--max-memory", value, "a size from 1M to 31G, such as 512M");
}

}  // namespace

void add_order_flag(Flags& flags, api::ProgramOptions& program) {
  flags.choice(
      "--order", "ORDER", "Which rule wins: the first in the text (textual), or the most specific (specificity)",
      {"textual", "specificity"}, [&](std::size_t chosen) { program.order = static_cast<api::Order>(chosen); });
}

void add_disable_flag(Flags& flags, api::ProgramOptions& program) {
  flags
      .choice("--disable", "PASS,...", "Switch these optimisations off", {ir::pass_names.begin(), ir::pass_names.end()},
              [&](std::size_t chosen) { program.disabled_passes.emplace_back(ir::pass_names[chosen]); })
      .split_at_commas();
}

void add_memo_flag(Flags& flags, api::ProgramOptions& program) {
  flags.toggle("--no-memo", "Never reuse the result of an earlier call",
               [&] { program.disabled_passes.emplace_back("memo"); });
}

void add_strategy_flag(Flags& flags, api::ContextOptions& context) {
  flags.choice("--strategy", "STRATEGY", "Which redex comes first: innermost (the default) or outermost",
               {"innermost", "outermost"},
               [&](std::size_t chosen) { context.redex = static_cast<api::Redex>(chosen); });
}

void add_resource_flags(Flags& flags, api::ContextOptions& context) {
  flags.value("--max-memory", "SIZE", "Stop when the run needs more memory than this, such as 512M or 8G (default: 4G)",
              [&](const std::string& value) { context.max_memory = parse_memory(value); });
  flags.value("--timeout", "SECONDS", "Stop after this long",
              [&](const std::string& value) { context.timeout = parse_seconds(value); });
}

void add_limit_flags(Flags& flags, RunOptions& run) {
  flags.value("--max-steps", "N", "Stop after N rewrite steps or calls of strategies. Counting them slows the run",
              [&](const std::string& value) { run.context.max_steps = parse_steps(value); });
  add_resource_flags(flags, run.context);
  flags.toggle("--stats", "Report the engine, times and memory on stderr", run.show_statistics);
  add_memo_flag(flags, run.program);
}

void add_engine_flags(Flags& flags, RunOptions& run) {
  const std::vector<std::string_view> names = {"auto", "vm", "native"};
  const auto set = [&run](std::size_t chosen) { run.context.engine = static_cast<api::Engine>(chosen); };
  const Flag engine =
      flags.choice("--engine", "ENGINE", "vm, native or auto (default: $PLEACH_ENGINE, else auto)", names, set);
  flags.after_parsing([=] {
    if (!engine.was_given()) set(choose("PLEACH_ENGINE", environment("PLEACH_ENGINE", "auto"), names));
  });
  run.context.leave_compiler_running = true;
  add_disable_flag(flags, run.program);
  add_limit_flags(flags, run);
}

void add_reduction_flags(Flags& flags, RunOptions& run) {
  add_order_flag(flags, run.program);
  add_strategy_flag(flags, run.context);
  add_engine_flags(flags, run);
}

void add_include_flag(Flags& flags, std::vector<std::string>& folders) {
  flags.value("-I", "DIR", "A folder in which to look for imported or included files; may be repeated",
              [&](const std::string& value) { folders.push_back(value); });
}

void add_main_flag(Flags& flags, std::string& main) {
  flags.text("-m", "NAME", "The Stratego strategy to run (default: main)", main);
}

void add_job_flags(Flags& flags, api::ReduceJob& job) {
  flags.value("-e", "TERM", "A term to reduce; may be repeated",
              [&](const std::string& value) { job.terms.push_back(value); });
  flags
      .value("-i", "FILE", "A file of terms to reduce; - is stdin",
             [&](const std::string& value) { job.input = value; })
      .only_once();
  flags.text("-o", "FILE", "Write the normal forms to this file", job.output);
  flags.choice("--to", "FORM",
               "Print each result as a term (the default), or as the Tram rules that it stands for (rules)",
               {"term", "rules"}, [&](std::size_t chosen) { job.as_rules = chosen == 1; });
}

void add_format_flags(Flags& flags, std::optional<Format>& from, std::optional<Format>& to) {
  const std::vector<std::string_view> names(format_names.begin(), format_names.end());
  flags.choice("--from", "FORMAT",
               "aterm, json, sexpr, text or source (default: source with a grammar, else by the extension, else aterm)",
               names, [&](std::size_t chosen) { from = static_cast<Format>(chosen); });
  flags.choice(
      "--to", "FORMAT",
      "aterm, json, pretty, sexpr, dot, svg, text or, with a grammar, source (default: by the extension, else aterm)",
      names, [&](std::size_t chosen) { to = static_cast<Format>(chosen); });
}

void add_job_flags(Flags& flags, api::RunJob& job) {
  flags.value("-i", "FILE", "The term to transform; - is stdin", [&](const std::string& value) { job.input = value; })
      .only_once();
  flags.text("-o", "FILE", "Write the result to this file", job.output);
  add_format_flags(flags, job.from, job.to);
  flags.keep_after_dashes(job.arguments);
}

Flag add_grammar_flags(Flags& flags, api::ProgramOptions& program, const std::string& help) {
  const Flag grammar = flags.text("--grammar", "FILE", help, program.grammar);
  flags.text("--start", "SORT", "The sort of the whole text (default: the grammar's start symbols)", program.start_sort)
      .needs(grammar);
  return grammar;
}

void add_attribute_grammar_flags(Flags& flags, ag::Options& grammar) {
  flags.choice("--host", "LANGUAGE", "The language of an attribute grammar's rules: cpp (the default) or haskell",
               {"cpp", "haskell"}, [&](std::size_t chosen) { grammar.host = static_cast<ag::Host>(chosen); });
  flags.toggle("--haskellsyntax", "The grammar has keywords in lower case, and :: for :", grammar.haskell_syntax);
  flags.toggle("--self", "Give every nonterminal the attribute self : SELF", grammar.self);
  add_include_flag(flags, grammar.include_folders);
}

api::JobOptions job_options(const RunOptions& run, std::string activity, Console& console) {
  api::JobOptions options{run.context, [&](const api::Message& warning) { console.print(warning); }};
  options.context.on_progress = [&console, activity = std::move(activity)](const api::Progress& progress) {
    console.progress(activity, progress);
  };
  if (run.show_statistics) options.on_end = [&](const api::Statistics& statistics) { console.report(statistics); };
  return options;
}

api::JobOptions enforced_options(const RunOptions& run, std::string activity, Console& console) {
  console.enforce(run.context, console.start());
  api::JobOptions options = job_options(run, std::move(activity), console);
  options.start = console.start();
  return options;
}

api::Program with_warnings_shown(api::Program program, Console& console) {
  for (const api::Message& warning : program.warnings()) console.print(warning);
  return program;
}

}  // namespace pleach::internal::cli

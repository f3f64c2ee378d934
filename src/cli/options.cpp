#include "cli/options.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <charconv>
#include <cmath>

#include "cli/commands.hpp"
#include "formats/term_format.hpp"
#include "source/environment.hpp"

namespace pleach::cli {
namespace {

using Handler = std::function<void(const std::string&)>;

Error bad_value(std::string_view flag, std::string_view value, std::string_view wanted) {
  return Error(error(Code::usage, {}, "{} takes {}, not `{}`", flag, wanted, value));
}

/// The position of `value` among `choices`.
std::size_t choose(std::string_view flag, std::string_view value, const std::vector<std::string_view>& choices) {
  const auto found = std::ranges::find(choices, value);
  if (found != choices.end()) return static_cast<std::size_t>(found - choices.begin());
  std::string list(choices[0]);
  for (std::size_t i = 1; i < choices.size(); ++i)
    list += formatted("{}{}", i + 1 < choices.size() ? ", " : " or ", choices[i]);
  throw bad_value(flag, value, list);
}

/// Takes a number off the front of `text`.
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

Seconds parse_seconds(const std::string& value) {
  std::string_view rest = value;
  const auto seconds = take_number<double>(rest);
  if (!seconds || !(*seconds > 0) || !(rest.empty() || rest == "s"))
    throw bad_value("--timeout", value, "a number of seconds above 0");
  return Seconds(*seconds);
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

api::Engine parse_engine(std::string_view flag, std::string_view value) {
  return static_cast<api::Engine>(choose(flag, value, {"auto", "vm", "native"}));
}

/// A flag that takes one value each time that it is given.
CLI::Option* add(CLI::App& app, const std::string& flag, const std::string& value, const std::string& help,
                 Handler handler) {
  const auto each = [handler = std::move(handler)](const CLI::results_t& values) {
    std::ranges::for_each(values, handler);
    return true;
  };
  return app.add_option(flag, each, help)->type_name(value)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

void add_order_flag(CLI::App& app, api::ProgramOptions& program) {
  add(app, "--order", "ORDER", "Which rule wins: the first in the text (textual), or the most specific (specificity)",
      [&](const std::string& value) {
        program.order = static_cast<api::Order>(choose("--order", value, {"textual", "specificity"}));
      });
}

void add_disable_flag(CLI::App& app, api::ProgramOptions& program) {
  add(app, "--disable", "PASS,...", "Switch optimisations off", [&](const std::string& value) {
    choose("--disable", value, {ir::pass_names.begin(), ir::pass_names.end()});
    program.disabled_passes.push_back(value);
  })->delimiter(',');
}

void add_memo_flag(CLI::App& app, api::ProgramOptions& program) {
  app.add_flag_callback(
      "--no-memo", [&] { program.disabled_passes.emplace_back("memo"); }, "Never reuse the result of an earlier call");
}

void add_strategy_flag(CLI::App& app, api::ContextOptions& context) {
  add(app, "--strategy", "STRATEGY", "Which redex comes first: innermost (the default) or outermost",
      [&](const std::string& value) {
        context.redex = static_cast<api::Redex>(choose("--strategy", value, {"innermost", "outermost"}));
      });
}

void add_limit_flags(CLI::App& app, RunOptions& run) {
  api::ContextOptions& context = run.context;
  add(app, "--max-steps", "N", "Stop after N rewrite steps, or calls of strategies; counting them is slower",
      [&](const std::string& value) { context.max_steps = parse_steps(value); });
  add(app, "--max-memory", "SIZE", "Stop when terms and stack need more, such as 512M or 8G (default: 4G)",
      [&](const std::string& value) { context.max_memory = parse_memory(value); });
  add(app, "--timeout", "SECONDS", "Stop after this long",
      [&](const std::string& value) { context.timeout = parse_seconds(value); });
  app.add_flag("--stats", run.show_statistics, "Report the engine, times and memory on stderr");
  add_memo_flag(app, run.program);
}

void add_engine_flags(CLI::App& app, RunOptions& run) {
  const CLI::Option* engine =
      add(app, "--engine", "ENGINE", "vm, native or auto (default: $PLEACH_ENGINE, else auto)",
          [&](const std::string& value) { run.context.engine = parse_engine("--engine", value); });
  app.final_callback([&run, engine] {
    if (engine->empty()) run.context.engine = parse_engine("PLEACH_ENGINE", environment("PLEACH_ENGINE", "auto"));
  });
  add_disable_flag(app, run.program);
  add_limit_flags(app, run);
}

void add_reduction_flags(CLI::App& app, RunOptions& run) {
  add_order_flag(app, run.program);
  add_strategy_flag(app, run.context);
  add_engine_flags(app, run);
}

void add_include_flag(CLI::App& app, std::vector<std::string>& folders) {
  add(app, "-I", "DIR", "A folder in which to look for imported or included files; may be repeated",
      [&](const std::string& value) { folders.push_back(value); });
}

void add_main_flag(CLI::App& app, std::string& main) {
  app.add_option("-m", main, "The Stratego strategy to run (default: main)")->type_name("NAME");
}

void add_term_flags(CLI::App& app, api::ReduceJob& job) {
  add(app, "-e", "TERM", "A term to reduce; may be repeated",
      [&](const std::string& value) { job.terms.push_back(value); });
  add(app, "-i", "FILE", "A file of terms to reduce; - is stdin", [&](const std::string& value) {
    job.input = value;
  })->multi_option_policy(CLI::MultiOptionPolicy::Throw);
  app.add_option("-o", job.output, "Write the normal forms to this file")->type_name("FILE");
  add(app, "--to", "FORM", "Print each result as a term (the default), or as the Tram rules that it stands for (rules)",
      [&](const std::string& value) {
        job.as_rules = choose("--to", value, {"term", "rules"}) == 1;
      });
}

void add_format_flags(CLI::App& app, std::optional<Format>& from, std::optional<Format>& to) {
  const auto format = [](std::string_view flag, std::string_view value) {
    return static_cast<Format>(choose(flag, value, {format_names.begin(), format_names.end()}));
  };
  add(app, "--from", "FORMAT", "aterm or json (default: json for a .json file, else aterm)",
      [&from, format](const std::string& value) { from = format("--from", value); });
  add(app, "--to", "FORMAT", "aterm, json or pretty (default: json for a .json file, else aterm)",
      [&to, format](const std::string& value) { to = format("--to", value); });
}

void add_program_io_flags(CLI::App& app, api::RunJob& job) {
  add(app, "-i", "FILE", "The term to transform; - is stdin", [&](const std::string& value) {
    job.input = value;
  })->multi_option_policy(CLI::MultiOptionPolicy::Throw);
  app.add_option("-o", job.output, "Write the result to this file")->type_name("FILE");
  add_format_flags(app, job.from, job.to);
}

/// Moves what follows `--` to `arguments`, and returns how many words are left before it.
int split_off_arguments(int argc, char** argv, std::vector<std::string>& arguments) {
  char** const mark = std::find(argv, argv + argc, std::string_view("--"));
  if (mark != argv + argc) arguments.assign(mark + 1, argv + argc);
  return static_cast<int>(mark - argv);
}

void add_grammar_flags(CLI::App& app, ag::Options& grammar) {
  add(app, "--host", "LANGUAGE", "The language of an attribute grammar's rules: cpp (the default) or haskell",
      [&](const std::string& value) {
        grammar.host = static_cast<ag::Host>(choose("--host", value, {"cpp", "haskell"}));
      });
  app.add_flag("--haskellsyntax", grammar.haskell_syntax, "The grammar has keywords in lower case, and :: for :");
  app.add_flag("--self", grammar.self, "Give every nonterminal the attribute self : SELF");
  add_include_flag(app, grammar.include_folders);
}

CLI::App& add_ag_command(CLI::App& parent, AgCommand& command) {
  CLI::App& app = *parent.add_subcommand("ag", "Compile an attribute grammar to a C++ header");
  app.add_option("FILE", command.file, "A grammar in UUAG's language (.ag or .lag)")->type_name("")->required();
  app.add_option("-o", command.output, "The file to write (default: stdout)")->type_name("OUT");
  add_grammar_flags(app, command.grammar);
  CLI::Option* depfile =
      add(app, "--depfile", "FILE", "List the files that were read, for Make or Ninja", [&](const std::string& value) {
        command.depfile = value;
      })->needs("-o");
  CLI::Option* dot = add(app, "--dot", "N.CON", "Draw a production's dependencies for Graphviz instead",
                         [&](const std::string& value) { command.production = value; })
                         ->excludes(depfile);
  app.add_flag("--copy-rules", command.lists_copy_rules, "List the rules that pleach supplied instead")
      ->excludes(depfile, dot);
  app.footer("Example:\n  pleach ag examples/ag/repmin.ag -o repmin.hpp");
  return app;
}

/// False if help was asked for, and has been printed.
bool parse(CLI::App& app, int argc, char** argv) {
  try {
    app.parse(argc, argv);
    return true;
  } catch (const CLI::Success& request) {
    app.exit(request);
    return false;
  } catch (const CLI::ParseError& mistake) {
    const auto chosen = app.get_subcommands();
    throw Error(
        error(Code::usage, {}, "{}", mistake.what())
            .help(formatted("see `{}{} --help`", app.get_name(), chosen.empty() ? "" : " " + chosen[0]->get_name())));
  }
}

}  // namespace

Command parse_command_line(int argc, char** argv) {
  CLI::App app("A toolkit for term rewriting and program transformation.", "pleach");
  app.set_version_flag("--version", "pleach " PLEACH_VERSION);
  app.require_subcommand(0, 1);
  const std::string rules_file = "Rules in REC (.rec), Tram (.trm) or ARI (.ari)";

  ReduceCommand reduce;
  CLI::App& reduce_app = *app.add_subcommand("reduce", "Print the normal forms of terms, one a line");
  reduce_app.add_option("FILE", reduce.file, rules_file)->type_name("")->required();
  add_term_flags(reduce_app, reduce.job);
  add_reduction_flags(reduce_app, reduce.run);
  reduce_app.footer(
      "Without -e or -i, it reduces the terms under a REC file's EVAL.\n\n"
      "Example:\n  pleach reduce examples/peano.trm -e 'times(s(s(z)),s(s(z)))'");

  RunCommand run;
  CLI::App& run_app = *app.add_subcommand("run", "Run a Stratego program");
  run_app.add_option("PROG", run.file, "The main module (.str or .str2)")->type_name("")->required();
  add_include_flag(run_app, run.run.program.include_folders);
  add_main_flag(run_app, run.job.strategy);
  add_program_io_flags(run_app, run.job);
  add_engine_flags(run_app, run.run);
  run_app.footer(
      "Without -i, the program gets the list of its name and the words after --.\n\n"
      "Example:\n  pleach run examples/stratego/simplify.str -i examples/stratego/simplify.aterm");
  if (argc > 1 && argv[1] == run_app.get_name()) argc = split_off_arguments(argc, argv, run.job.arguments);

  const std::string any_file = "Rules in REC (.rec), Tram (.trm) or ARI (.ari), or Stratego (.str, .str2)";
  TramCommand tram;
  CLI::App& tram_app = *app.add_subcommand("tram", "Run the command line of TRAM.1");
  add_reduction_flags(tram_app, tram.run);
  tram_app.allow_extras()->footer(tram_help());

  CheckCommand check;
  CLI::App& check_app = *app.add_subcommand("check", "Report the mistakes in files, running nothing");
  check_app.add_option("FILE", check.files, any_file + ", or an attribute grammar (.ag)")->type_name("")->required();
  add_grammar_flags(check_app, check.grammar);
  check_app.add_flag_callback(
      "--no-cycle-check", [&] { check.grammar.check_cycles = false; }, "Accept an attribute grammar with cycles");
  check_app.add_flag("--syntax-only", check.is_syntax_only, "Only parse each Stratego module, and read no imports");
  check_app.footer("Example:\n  pleach check examples/queens.rec");

  CompileCommand compile;
  CLI::App& compile_app = *app.add_subcommand("compile", "Make an executable that needs neither pleach nor a compiler");
  compile_app.add_option("FILE", compile.file, any_file)->type_name("")->required();
  compile_app.add_option("-o", compile.output, "The file to write")->type_name("OUT")->required();
  compile_app.add_flag("--emit-cpp", compile.emit_cpp, "Write the C++ instead");
  add_include_flag(compile_app, compile.program.include_folders);
  add_main_flag(compile_app, compile.main);
  add_order_flag(compile_app, compile.program);
  add_disable_flag(compile_app, compile.program);
  add_memo_flag(compile_app, compile.program);
  compile_app.footer("Example:\n  pleach compile examples/queens.rec -o queens && ./queens");

  ConvertCommand convert;
  CLI::App& convert_app = *app.add_subcommand("convert", "Write a term in another format");
  convert_app.add_option("FILE", convert.job.input, "The term to read (default: stdin)")->type_name("");
  convert_app.add_option("-o", convert.job.output, "The file to write (default: stdout)")->type_name("OUT");
  add_format_flags(convert_app, convert.job.from, convert.job.to);
  convert_app.add_flag("--stats", convert.show_statistics, "Report times and memory on stderr");
  convert_app.footer("Example:\n  echo 'Add(1,2)' | pleach convert --to json");

  AgCommand grammar;
  const CLI::App& ag_app = add_ag_command(app, grammar);

  if (!parse(app, argc, argv)) return NoCommand();
  if (ag_app.parsed()) return grammar;
  if (convert_app.parsed()) return convert;
  if (reduce_app.parsed()) return reduce;
  if (run_app.parsed()) return run;
  if (check_app.parsed()) return check;
  if (compile_app.parsed()) return compile;
  if (!tram_app.parsed()) {
    throw Error(error(Code::usage, {}, "expected a command: reduce, run, tram, check, compile, convert or ag")
                    .help("see `pleach --help`"));
  }
  tram.flags = tram_app.remaining();
  return tram;
}

std::optional<ReduceCommand> parse_standalone_command_line(int argc, char** argv, const std::string& file) {
  CLI::App app(formatted("Prints normal forms under the rules of {}, one a line.", file));
  ReduceCommand reduce;
  reduce.file = file;
  add_term_flags(app, reduce.job);
  add_strategy_flag(app, reduce.run.context);
  add_limit_flags(app, reduce.run);
  if (!parse(app, argc, argv)) return std::nullopt;
  return reduce;
}

bool parse_standalone_command_line(int argc, char** argv, RunCommand& command) {
  CLI::App app(formatted("Runs the strategy `{}` of {}.", command.job.strategy, command.file));
  add_program_io_flags(app, command.job);
  add_limit_flags(app, command.run);
  app.footer("Without -i, the strategy gets the list of this program's name and the words after --.");
  return parse(app, split_off_arguments(argc, argv, command.job.arguments), argv);
}

}  // namespace pleach::cli

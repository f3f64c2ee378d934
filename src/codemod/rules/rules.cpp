#include "codemod/rules/rules.hpp"

#include <filesystem>

#include "codemod/rules/program.hpp"
#include "platform/file.hpp"
#include "stratego/dynamic/nodes.hpp"

namespace pleach::internal::codemod {

namespace {

/// Puts the texts of `-p` and `-r` in place of the empty quotations, and defines `entry_strategy`.
void prepare_for_grammar(stratego::syntax::Module& main, const Purpose& purpose) {
  using stratego::syntax::Kind;
  using stratego::syntax::nodes;
  for (std::size_t side = 0; side < purpose.quotations.size(); ++side) {
    const Source& given = purpose.quotations[side];
    const bool has_brackets = given->text.starts_with("|[") && given->text.ends_with("]|");
    main.definitions[0].children[2].children[side].span =
        whole(has_brackets ? given : make_source(given->path, formatted("|[{}]|", given->text)));
  }
  // The rule of a search has only a left side.
  if (purpose.is_search() && !purpose.quotations.empty())
    main.definitions[0].children[2].children[1].children[0].kind = Kind::id;
  const stratego::dynamic::Maker make{{main.source}};
  stratego::syntax::Node body = make.named(Kind::reference, purpose.main);
  body = purpose.is_search()
             ? make.call("@collect-all", nodes(make.where(std::move(body)), make.call("@conc", {}, {})), {})
             : make.choice(nodes(std::move(body), make.of(Kind::id)));
  main.definitions.push_back(make.definition(std::string(entry_strategy), {}, {}, std::move(body)));
}

}  // namespace

RuleSource rules_for_pattern(const std::string& pattern, const std::optional<std::string>& replacement,
                             const api::ProgramOptions& options) {
  // The user's texts replace the empty quotations after parsing, so a `]|` in them cannot end a quotation.
  const Source main =
      make_source(std::string(command_line_module), replacement ? "module pattern imports libstratego-lib\n"
                                                                  "rules Rule: |[ ]| -> |[ ]|\n"
                                                                  "strategies main = bottomup(try(Rule))\n"
                                                                : "module pattern\n"
                                                                  "rules main: |[ ]| -> <fail>\n");
  RuleSource source{
      exec::location_of(main->path, options, main),
      {"main", replacement ? Purpose::Mode::rewrite : Purpose::Mode::search, {make_source("<pattern>", pattern)}}};
  // Without a grammar to read, no file on disk may take the place of the library.
  if (options.grammar.empty()) source.location.embedded = {main};
  if (replacement) source.purpose.quotations.push_back(make_source("<replacement>", *replacement));
  return source;
}

ModuleOutline outline_of_module(const Source& source, Diagnostics& diagnostics) {
  ModuleOutline outline;
  stratego::on_large_stack([&] {
    const stratego::syntax::Module module = stratego::parse_file(source, diagnostics);
    diagnostics.stop_on_errors();
    outline = {languages_of(module),
               std::ranges::any_of(module.annotations, [](const auto& each) { return each.name != "exact"; })};
  });
  return outline;
}

std::vector<const Table*> declared_languages(const Source& source) {
  std::vector<const Table*> languages;
  if (source->text.find("language") == std::string::npos) return languages;
  Diagnostics ignored([](const Diagnostic& /*unused*/) {});
  try {
    stratego::on_large_stack([&] { languages = languages_of(stratego::parse_file(source, ignored)); });
  } catch (const Rejected&) {
    languages.clear();
  }
  return languages;
}

std::vector<std::string> module_paths(const std::string& path) {
  std::error_code ignored;
  if (!std::filesystem::is_directory(path, ignored)) return {path};
  std::vector<std::string> paths;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(path)) {
    if (stratego::is_stratego_file(entry.path().string()) && !entry.is_directory(ignored))
      paths.push_back(entry.path());
  }
  std::ranges::sort(paths);
  return paths;
}

std::vector<RuleSource> lint_modules(const std::string& path, const api::ProgramOptions& options,
                                     Diagnostics& diagnostics) {
  std::vector<RuleSource> modules;
  for (const std::string& each : module_paths(path)) {
    const Source source = read_source(each);
    if (each == path || outline_of_module(source, diagnostics).has_lint_rules)
      modules.push_back({exec::location_of(each, options, source), {.mode = Purpose::Mode::lint}});
  }
  if (modules.empty()) throw Error(no_lint_rules(path));
  return modules;
}

Diagnostic no_lint_rules(const std::string& path) {
  return error(Code::usage, {}, "`{}` has no lint rules", path)
      .help(R"(put `@error("...")`, `@warning("...")` or `@note("...")` on the line above a rule)");
}

Rules::Rules(const RuleSource& source, const Language& chosen, Diagnostics& diagnostics)
    : language(&chosen), mode(source.purpose.mode), name(std::filesystem::path(source.location.path).filename()) {
  stratego::CompileSettings settings{.entries = {},
                                     .passes = source.compiling.passes,
                                     .counts_steps = source.compiling.counts_steps,
                                     .keeps_origins = true,
                                     .detail = source.compiling.detail};
  settings.prepare = [&](stratego::Modules& modules, Diagnostics& found) {
    services = prepare_program(modules, chosen, source.purpose, settings.entries, found);
  };
  // The nearest miss may be in a file that lacks some of a pattern's words.
  const bool filters = !source.purpose.explains;
  settings.inspect = [&](const stratego::core::Unit& unit) {
    if (filters) prefilter = Prefilter(unit, 0, services);
    for (const LintRule& rule : services.lint_rules) {
      const auto index =
          static_cast<std::size_t>(std::ranges::find(settings.entries, rule.entry) - settings.entries.begin());
      Lint& added = lint.emplace_back(Lint{0, filters ? Prefilter(unit, index, services) : Prefilter()});
      if (rule.left != nullptr) added.kinds = rule.left->root_kinds();
      if (rule.left != nullptr && filters) added.words = required_by(*rule.left);
    }
  };
  ir::Module module = stratego::compile(source.location, settings, diagnostics).module;
  for (std::size_t i = 0; i < lint.size(); ++i)
    lint[i].entry = stratego::entry_symbol(*module.program, services.lint_rules[i].entry).value();
  entry = stratego::entry_symbol(*module.program, entry_strategy.substr(0, entry_strategy.find('%'))).value();
  program = exec::CompiledProgram::from_strategies(std::move(module), source.compiling);
}

Rules::Rules(const RuleSource& source, Diagnostics& diagnostics) : mode(source.purpose.mode) {
  const stratego::CompileSettings settings{.entries = {std::string(entry_strategy)},
                                           .passes = source.compiling.passes,
                                           .counts_steps = source.compiling.counts_steps,
                                           .keeps_origins = true,
                                           .prepare = [&](stratego::Modules& modules, Diagnostics& /*unused*/) {
                                             prepare_for_grammar(modules.own[0], source.purpose);
                                           }};
  ir::Module module = stratego::compile(source.location, settings, diagnostics).module;
  entry = stratego::entry_symbol(*module.program, entry_strategy.substr(0, entry_strategy.find('%'))).value();
  program = exec::CompiledProgram::from_strategies(std::move(module), source.compiling);
}

void check_rules(stratego::Location location, const Language& language, Diagnostics& diagnostics) {
  stratego::check(std::move(location), diagnostics, [&](stratego::Modules& modules, Diagnostics& found) {
    std::vector<std::string> entries;
    static_cast<void>(prepare_program(modules, language, {.mode = Purpose::Mode::lint}, entries, found));
  });
}

}  // namespace pleach::internal::codemod

#include "codemod/rules/rules.hpp"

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
  if (purpose.is_search && !purpose.quotations.empty())
    main.definitions[0].children[2].children[1].children[0].kind = Kind::id;
  const stratego::dynamic::Maker make{{main.source}};
  stratego::syntax::Node body = make.named(Kind::reference, purpose.main);
  body = purpose.is_search
             ? make.call("@collect-all", nodes(make.where(std::move(body)), make.call("@conc", {}, {})), {})
             : make.choice(nodes(std::move(body), make.of(Kind::id)));
  main.definitions.push_back(make.definition(std::string(entry_strategy), {}, {}, std::move(body)));
}

}  // namespace

RuleSource rules_for_pattern(const std::string& pattern, const std::optional<std::string>& replacement,
                             const api::ProgramOptions& options) {
  // The user's texts replace the empty quotations after parsing, so a `]|` in them cannot end a quotation.
  const Source main = make_source("<command line>", replacement ? "module pattern imports libstratego-lib\n"
                                                                  "rules Rule: |[ ]| -> |[ ]|\n"
                                                                  "strategies main = bottomup(try(Rule))\n"
                                                                : "module pattern\n"
                                                                  "rules main: |[ ]| -> <fail>\n");
  RuleSource source{exec::location_of(main->path, options, main),
                    {"main", !replacement, {make_source("<pattern>", pattern)}}};
  // Without a grammar to read, no file on disk may take the place of the library.
  if (options.grammar.empty()) source.location.embedded = {main};
  if (replacement) source.purpose.quotations.push_back(make_source("<replacement>", *replacement));
  return source;
}

Rules::Rules(const RuleSource& source, const Language& chosen, Diagnostics& diagnostics) : language(&chosen) {
  const stratego::CompileSettings settings{
      .entries = {std::string(entry_strategy)},
      .passes = source.compiling.passes,
      .counts_steps = source.compiling.counts_steps,
      .keeps_origins = true,
      .prepare = [&](stratego::Modules& modules,
                     Diagnostics& found) { services = lower_quotations(modules, chosen, source.purpose, found); },
      .inspect = [&](const stratego::core::Unit& unit) { prefilter = Prefilter(unit, services); }};
  ir::Module module = stratego::compile(source.location, settings, diagnostics).module;
  entry = stratego::entry_symbol(*module.program, entry_strategy.substr(0, entry_strategy.find('%'))).value();
  program = exec::CompiledProgram::from_strategies(std::move(module), source.compiling);
}

Rules::Rules(const RuleSource& source, Diagnostics& diagnostics) {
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
  static_cast<void>(Rules({std::move(location), {}, {.engine = exec::EngineChoice::vm}}, language, diagnostics));
}

}  // namespace pleach::internal::codemod

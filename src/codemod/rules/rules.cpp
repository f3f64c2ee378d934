#include "codemod/rules/rules.hpp"

namespace pleach::internal::codemod {

RuleSource rules_for_pattern(const std::string& pattern, const std::optional<std::string>& replacement) {
  // The user's texts replace the empty quotations after parsing, so a `]|` in them cannot end a quotation.
  const Source main = make_source("<command line>", replacement ? "module pattern imports libstratego-lib\n"
                                                                  "rules Rule: |[ ]| -> |[ ]|\n"
                                                                  "strategies main = bottomup(try(Rule))\n"
                                                                : "module pattern\n"
                                                                  "rules main: |[ ]| -> <fail>\n");
  RuleSource source{{.path = main->path, .embedded = {main}, .main = main},
                    {"main", !replacement, {make_source("<pattern>", pattern)}}};
  if (replacement) source.purpose.quotations.push_back(make_source("<replacement>", *replacement));
  return source;
}

Rules::Rules(const RuleSource& source, const Language& chosen, Diagnostics& diagnostics) : language(chosen) {
  const stratego::CompileSettings settings{
      .entries = {std::string(entry_strategy)},
      .passes = source.compiling.passes,
      .counts_steps = source.compiling.counts_steps,
      .keeps_origins = true,
      .prepare = [&](stratego::Modules& modules,
                     Diagnostics& found) { services = lower_quotations(modules, language, source.purpose, found); },
      .inspect = [&](const stratego::core::Unit& unit) { prefilter = Prefilter(unit, services); }};
  ir::Module module = stratego::compile(source.location, settings, diagnostics).module;
  entry = stratego::entry_symbol(*module.program, entry_strategy.substr(0, entry_strategy.find('%'))).value();
  program = exec::CompiledProgram::from_strategies(std::move(module), source.compiling);
}

void check_rules(stratego::Location location, const Language& language, Diagnostics& diagnostics) {
  static_cast<void>(Rules({std::move(location), {}, {.engine = exec::EngineChoice::vm}}, language, diagnostics));
}

}  // namespace pleach::internal::codemod

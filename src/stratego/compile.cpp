#include "stratego/compile.hpp"

#include "platform/fiber.hpp"
#include "platform/file.hpp"
#include "stratego/core/choice_sites.hpp"
#include "stratego/grammars/imports.hpp"
#include "stratego/grammars/quotations.hpp"
#include "stratego/lower/instances.hpp"
#include "stratego/resolve/resolve.hpp"

namespace pleach::internal::stratego {
namespace {

core::Unit resolved(Modules modules, ProgramFiles& files, const ResolveOptions& options, Diagnostics& diagnostics) {
  grammars::define_printers(modules, files, diagnostics);
  grammars::expand_quotations(modules, diagnostics);
  Grammars used = modules.grammars;
  core::Unit unit = resolve_program(std::move(modules), options, files, diagnostics);
  unit.grammars = std::move(used);
  diagnostics.stop_on_errors();
  return unit;
}

}  // namespace

void on_large_stack(const std::function<void()>& work) {
  constexpr std::size_t bytes_for_each_byte = 512;
  Budget budget(max_module_size * bytes_for_each_byte);
  Stack stack(budget);
  Fiber(stack).run(work);
}

std::optional<SymbolId> entry_symbol(const Program& program, std::string_view strategy) {
  return program.symbols.find(lower::entry_name(strategy), 1);
}

Compiled compile(Location location, const CompileSettings& settings, Diagnostics& diagnostics) {
  ProgramFiles files(std::move(location));
  ir::Module module;
  on_large_stack([&] {
    Modules modules = load_modules(files, diagnostics);
    if (settings.prepare) settings.prepare(modules, diagnostics);
    core::Unit unit =
        resolved(std::move(modules), files,
                 {settings.entries, settings.externals, settings.keeps_origins, settings.detail}, diagnostics);
    core::add_choice_sites(unit);
    core::analyse_bindings(unit);
    if (settings.inspect) settings.inspect(unit);
    module = lower::Instances(unit, {settings.passes, settings.counts_steps}).run();
  });
  ir::finish_strategies(module, settings.passes);
  return {std::move(module), files.sources(), files.survey()};
}

void check(Location location, Diagnostics& diagnostics) {
  ProgramFiles files(std::move(location));
  on_large_stack([&] { resolved(load_modules(files, diagnostics), files, {}, diagnostics); });
}

void check_syntax(const std::string& path, Diagnostics& diagnostics) {
  on_large_stack([&] { static_cast<void>(parse_file(read_source(path), diagnostics)); });
  diagnostics.stop_on_errors();
}

}  // namespace pleach::internal::stratego

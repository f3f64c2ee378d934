#include "stratego/compile.hpp"

#include "platform/fiber.hpp"
#include "platform/file.hpp"
#include "stratego/core/choice_sites.hpp"
#include "stratego/fragment.hpp"
#include "stratego/grammars/imports.hpp"
#include "stratego/grammars/quotations.hpp"
#include "stratego/lower/instances.hpp"
#include "stratego/names/index.hpp"
#include "stratego/names/warnings.hpp"
#include "stratego/resolve/overlay_defaults.hpp"
#include "stratego/resolve/resolve.hpp"
#include "stratego/test_comments.hpp"
#include "stratego/types/types.hpp"

namespace pleach::internal::stratego {
namespace {

void expand(Modules& modules, ProgramFiles& files, Diagnostics& diagnostics) {
  grammars::define_printers(modules, files, diagnostics);
  grammars::expand_quotations(modules, diagnostics);
  resolve::split_overlay_defaults(modules.own);
  // The missing language would have declared constructors too.
  for (const syntax::Module& module : modules.own)
    modules.is_complete &= std::ranges::none_of(module.definitions, has_quotation);
}

/// Checks types, puts in their checks at run time, and returns the diagnostics in the order of the text. With `warns`,
/// it also takes each `external` that an embedding program could supply to be supplied.
std::vector<Diagnostic> analyse(Modules& modules, ResolveOptions& options, bool warns) {
  if (!warns && !types::needs_checking(modules)) return {};
  types::Verdict verdict;
  {
    names::Names names(modules);
    verdict = types::check(names, {.warns = warns, .entries = options.entries.value_or(std::vector<std::string>())});
    if (warns) names::add_warnings(names, verdict.diagnostics);
    for (const names::Strategy* each : names.defined) {
      if (warns && names::awaits_embedding(*each)) options.externals.emplace_back(each->name);
    }
  }
  std::move(verdict.casts).insert_into(modules.own);

  std::map<Source, std::size_t> file_order;
  for (const syntax::Module& module : modules.own) file_order.emplace(module.source, file_order.size());
  std::ranges::stable_sort(verdict.diagnostics, {}, [&](const Diagnostic& each) {
    return std::pair(file_order[each.span.file], each.span.offset);
  });
  return std::move(verdict.diagnostics);
}

core::Unit resolved(Modules modules, ProgramFiles& files, ResolveOptions options, bool warns,
                    Diagnostics& diagnostics) {
  expand(modules, files, diagnostics);
  std::vector<Diagnostic> found = analyse(modules, options, warns);
  Grammars used = modules.grammars;
  core::Unit unit = resolve_program(std::move(modules), options, files, diagnostics);
  unit.grammars = std::move(used);
  for (Diagnostic& each : found) diagnostics.report(std::move(each));
  diagnostics.stop_on_errors();
  return unit;
}

NameIndex program_names(ProgramFiles& files) {
  Diagnostics ignored = Diagnostics::ignoring();
  Modules written = load_modules_or_library(files, ignored);
  Modules expanded = written;
  expand(expanded, files, ignored);
  names::Names expanded_names(expanded);
  const types::Verdict verdict = types::check(expanded_names, {.describes = true});

  resolve::split_overlay_defaults(written.own);
  // A renaming must reach the tests too.
  for (syntax::Module& module : written.own) {
    for (syntax::Node& test : strategies_in_tests(module.source))
      module.definitions.push_back(definition_of("test%", std::move(test)));
  }
  names::Names names(written);
  return names::make_index(names, [&](const Span& span) {
    // The span of a variable of a quotation starts at its `$` once that is expanded.
    for (const std::uint32_t offset : {span.offset, span.offset - 1}) {
      const auto found = verdict.descriptions.find({span.file.get(), offset});
      if (found != verdict.descriptions.end()) return found->second;
    }
    return std::string();
  });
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
                 {settings.entries, settings.externals, settings.keeps_origins, settings.detail}, false, diagnostics);
    core::add_choice_sites(unit);
    core::analyse_bindings(unit);
    if (settings.inspect) settings.inspect(unit);
    module = lower::Instances(unit, {settings.passes, settings.counts_steps}).run();
  });
  ir::finish_strategies(module, settings.passes);
  return {std::move(module), files.sources(), files.survey()};
}

void check(Location location, Diagnostics& diagnostics, const std::function<void(Modules&, Diagnostics&)>& prepare) {
  ProgramFiles files(std::move(location));
  on_large_stack([&] {
    Modules modules = load_modules_or_library(files, diagnostics);
    if (prepare) prepare(modules, diagnostics);
    resolved(std::move(modules), files, {}, true, diagnostics);
  });
}

NameIndex index_names(Location location) {
  NameIndex index;
  try {
    ProgramFiles files(std::move(location));
    on_large_stack([&] { index = program_names(files); });
  } catch (const Error&) {
    index = {};
  } catch (const Rejected&) {
    index = {};
  }
  return index;
}

void check_syntax(const std::string& path, Diagnostics& diagnostics) {
  on_large_stack([&] { static_cast<void>(parse_file(read_source(path), diagnostics)); });
  diagnostics.stop_on_errors();
}

}  // namespace pleach::internal::stratego

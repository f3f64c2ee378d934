#include "exec/ir_cache.hpp"

#include "ir/analysis.hpp"
#include "ir/archive.hpp"
#include "ir/verify/verify.hpp"
#include "platform/cache.hpp"
#include "platform/file.hpp"

namespace pleach::internal::exec {
namespace {

/// Less Stratego code, by ir::size_of(), takes little time beside reading the library, and is not worth a file.
constexpr std::size_t min_cached_size = 1000;

/// Fewer rewrite rules are compiled about as quickly as their IR is loaded.
constexpr std::size_t min_cached_rules = 20;

bool must_run_passes(ir::Passes passes) { return passes.observer != nullptr || ir::verifies_passes(); }

/// Whether the front end would read the same texts now, having searched for them as `survey` says.
bool are_unchanged(const std::vector<Source>& sources, const stratego::Survey& survey, const Source& main) {
  const auto is_same = [&](const Source& old) {
    return old->text == (old == sources[0] ? main : read_source(old->path))->text;
  };
  try {
    return survey.still_holds() && std::ranges::all_of(sources, is_same);
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

stratego::Compiled compile_strategies(const stratego::Location& location, const stratego::CompileSettings& settings,
                                      Diagnostics& diagnostics) {
  const bool has_hooks = settings.prepare || settings.inspect;
  if (!location.embedded.empty() || has_hooks || must_run_passes(settings.passes))
    return stratego::compile(location, settings, diagnostics);
  // The main file is read only once, since it may be a pipe.
  stratego::Location read = location;
  if (!read.main) read.main = read_source(location.path);
  Archive key;
  key(location.path, read.main->text, location.include_folders, location.grammar, location.start_sort, settings.entries,
      settings.passes.disabled, settings.counts_steps, settings.externals, settings.keeps_origins, settings.detail);
  const CacheEntry entry(CacheEntry::Kind::ir, key.written());

  stratego::Compiled compiled;
  std::vector<Diagnostic> warnings;
  if (const std::optional<CacheEntry::Content> stored = entry.load()) {
    Archive archive(stored->bytes);
    archive(compiled.sources, compiled.survey.files, compiled.survey.folders);
    if (are_unchanged(compiled.sources, compiled.survey, read.main)) {
      archive(warnings, compiled.module);
      for (Diagnostic& warning : warnings) diagnostics.report(std::move(warning));
      return compiled;
    }
  }

  Diagnostics recorder([&](const Diagnostic& each) { diagnostics.report(warnings.emplace_back(each)); });
  compiled = stratego::compile(read, settings, recorder);
  if (ir::size_of(compiled.module) >= min_cached_size) {
    Archive archive;
    archive(compiled.sources, compiled.survey.files, compiled.survey.folders, warnings, compiled.module);
    entry.store(archive.written());
  }
  return compiled;
}

ir::Module compile_rules(ir::RuleSystem system, ir::Passes passes,
                         const std::optional<std::vector<SymbolId>>& entries) {
  if (must_run_passes(passes) || system.rules.size() < min_cached_rules)
    return ir::compile(std::move(system), passes, entries);
  Archive key;
  key(system, passes.disabled, entries);
  for (const SortId chain : passes.long_chains) key(chain);
  const CacheEntry entry(CacheEntry::Kind::ir, key.written());
  ir::Module module;
  if (const std::optional<CacheEntry::Content> stored = entry.load()) {
    Archive(stored->bytes)(module);
    return module;
  }
  module = ir::compile(std::move(system), passes, entries);
  Archive archive;
  archive(module);
  entry.store(archive.written());
  return module;
}

}  // namespace pleach::internal::exec

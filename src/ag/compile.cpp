#include "ag/compile.hpp"

#include <algorithm>

#include "ag/emit.hpp"
#include "ag/explain.hpp"
#include "ag/host_code.hpp"
#include "ag/load.hpp"
#include "ag/resolve.hpp"
#include "platform/file.hpp"

namespace pleach::internal::ag {
namespace {

Grammar resolve(const syntax::Module& module, const Options& options, Diagnostics& diagnostics) {
  Grammar grammar(module);
  const SemanticsByProduction semantics = declare(grammar, options, diagnostics);
  diagnostics.stop_on_errors();
  std::size_t values = 0;
  for (Index index = 0; index < semantics.size(); ++index) {
    Production& production = grammar.productions[index];
    resolve_rules(grammar, production, semantics[index], options.host, diagnostics);
    supply_rules(grammar, production, semantics[index], diagnostics);
    if ((values += production.values.size()) > max_values) {
      throw Error(error(Code::too_large, production.name.span, "the productions have over {} attributes", max_values));
    }
  }
  diagnostics.stop_on_errors();
  return grammar;
}

Grammar with_cells_ordered(Grammar grammar, Diagnostics& diagnostics) {
  for (Production& production : grammar.productions) order_cells(grammar, production, diagnostics);
  diagnostics.stop_on_errors();
  return grammar;
}

void warn_of_memoized_cells(const Grammar& grammar, Diagnostics& diagnostics) {
  std::set<const syntax::Attribute*> seen;
  for (const Nonterminal& nonterminal : grammar.nonterminals) {
    for (const Attribute& attribute : nonterminal.synthesized) {
      const syntax::Attribute& written = *attribute.written;
      if (!nonterminal.is_incremental || !written.is_starred || !seen.insert(&written).second) continue;
      diagnostics.report(warning(Code::in_place, written.name.span,
                                 "with a cache, `{}` is copied at each visit to `{}`", attribute.name(),
                                 nonterminal.name.text)
                             .note("and where a chained value changes, every visit after it runs again")
                             .help("gather it with USE instead"));
    }
  }
}

/// Throws Error for a type that C++ cannot express. The code that writes the node types detects those, so this runs it
/// and discards the output.
void check_types(const Grammar& grammar) {
  CppWriter discarded;
  emit_type_names(grammar, discarded);
  emit_nodes(grammar, discarded);
}

void check_supported_in_cpp(const syntax::Module& module, Diagnostics& diagnostics) {
  for (const Name& feature : module.haskell_only) {
    diagnostics.report(error(Code::unsupported, feature.span, "{} has no meaning in C++", feature.text)
                           .help("a grammar for Haskell can be checked with --host haskell"));
  }
  const auto fits_namespace = [](char c) { return is_word(c) || c == ':'; };
  if (module.name && (module.name->text.empty() || !std::ranges::all_of(module.name->text, fits_namespace))) {
    diagnostics.report(error(Code::syntax, module.name->span, "expected the name of a C++ namespace"));
  }
  diagnostics.stop_on_errors();
}

void check_meaning(const syntax::Module& module, const Options& options, Diagnostics& diagnostics) {
  if (options.host == Host::cpp) check_supported_in_cpp(module, diagnostics);
  const Grammar grammar = with_cells_ordered(resolve(module, options, diagnostics), diagnostics);
  for (const Production& production : grammar.productions) {
    for (const Value& value : production.values) {
      if (!value.needs_rule() || value.rule != none || production.lacks_rules) continue;
      if (grammar.recovery.may_define(value.name.substr(value.name.find('.') + 1))) continue;
      diagnostics.report(missing_rule(Severity::warning, grammar, production, value));
    }
  }
  if (options.host == Host::cpp && !module.lacks_structure) check_types(grammar);
  warn_of_memoized_cells(grammar, diagnostics);
  // A skipped `:=` may replace a rule that is on a cycle.
  const auto may_override = [](const Span& text) { return text.text().find(":=") != nowhere; };
  if (options.check_cycles && std::ranges::none_of(module.recovery.skipped(), may_override))
    check_cycles(grammar, diagnostics);
  diagnostics.stop_on_errors();
}

/// If the grammar has syntax errors, reports them with the mistakes in the rest of it, and throws.
syntax::Module load_or_reject(const Source& main, const Options& options, const std::vector<Source>& unsaved,
                              Diagnostics& diagnostics) {
  diagnostics.warn_if_empty(main);
  syntax::Module module = load_module(main, options, unsaved);
  if (!module.recovery.has_errors()) return module;
  module.recovery.report(diagnostics);
  // The passes stop after errors, but must not after these.
  Diagnostics later([&](const Diagnostic& each) { diagnostics.report(each); });
  check_meaning(module, options, later);
  throw Rejected();
}

}  // namespace

void check(const Source& main, const Options& options, const std::vector<Source>& unsaved, Diagnostics& diagnostics) {
  check_meaning(load_or_reject(main, options, unsaved, diagnostics), options, diagnostics);
}

void check(const std::string& path, const Options& options, Diagnostics& diagnostics) {
  check(read_source(path), options, {}, diagnostics);
}

Header compile(const std::string& path, const std::string& output, const Options& options, Diagnostics& diagnostics) {
  if (options.host != Host::cpp) {
    throw Error(error(Code::usage, {}, "a grammar for Haskell can be checked and explained, but not compiled"));
  }
  const syntax::Module module = load_or_reject(read_source(path), options, {}, diagnostics);
  check_supported_in_cpp(module, diagnostics);
  const Grammar grammar = with_cells_ordered(resolve(module, options, diagnostics), diagnostics);
  warn_of_memoized_cells(grammar, diagnostics);
  check_cycles(grammar, diagnostics);
  diagnostics.stop_on_errors();
  const auto has_results = [](const Nonterminal& nonterminal) { return nonterminal.synthesized.size() > 0; };
  const auto unused = std::ranges::find_if(grammar.nonterminals, has_results);
  if (module.wrappers.empty() && unused != grammar.nonterminals.end()) {
    diagnostics.report(warning(Code::misplaced, unused->name.span, "there is no WRAPPER, so only the nodes are written")
                           .help(formatted("to get an `evaluate`, add `WRAPPER {}`", unused->name.text)));
  }
  return {emit_header(grammar, make_schedule(grammar, diagnostics), output), module.files};
}

std::string list_supplied_rules(const std::string& path, const Options& options, Diagnostics& diagnostics) {
  const syntax::Module module = load_or_reject(read_source(path), options, {}, diagnostics);
  return supplied_rules_text(resolve(module, options, diagnostics));
}

std::string draw_production(const std::string& path, std::string_view production, const Options& options,
                            Diagnostics& diagnostics) {
  const syntax::Module module = load_or_reject(read_source(path), options, {}, diagnostics);
  return production_picture(with_cells_ordered(resolve(module, options, diagnostics), diagnostics), production);
}

}  // namespace pleach::internal::ag

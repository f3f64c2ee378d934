#include "sdf/grammar/sorts.hpp"

#include <set>

namespace pleach::internal::sdf {
namespace {

/// For each symbol, whether one of the productions `roots` leads to it.
std::vector<bool> reachable_from(std::vector<ProductionId> roots, const Grammar& grammar) {
  std::vector<bool> is_reached(grammar.symbols.size());
  while (!roots.empty()) {
    const Production& production = grammar[roots.back()];
    roots.pop_back();
    for (const SymbolId symbol : production.symbols) {
      if (is_reached[index_of(symbol)]) continue;
      is_reached[index_of(symbol)] = true;
      roots.insert(roots.end(), grammar[symbol].productions.begin(), grammar[symbol].productions.end());
    }
  }
  return is_reached;
}

}  // namespace

void report_undefined_sorts(const Grammar& grammar, const Modules& modules, Diagnostics& diagnostics) {
  std::vector<bool> is_used(grammar.symbols.size());
  std::vector<bool> is_needed(grammar.symbols.size());  // A reject that cannot match leaves a grammar usable.
  for (const Production& production : grammar.productions) {
    for (const SymbolId symbol : production.symbols) {
      is_used[index_of(symbol)] = true;
      if (!production.is_reject) is_needed[index_of(symbol)] = true;
    }
  }

  std::vector<std::string_view> defined;
  std::set<std::string_view> declared;
  for (const Symbol& symbol : grammar.symbols) {
    if (symbol.form == Form::sort && !symbol.productions.empty()) defined.emplace_back(symbol.text);
  }
  for (const syntax::Module& module : modules.all) {
    for (const syntax::Symbol& sort : module.sorts) declared.insert(sort.text);
    for (const syntax::Production& each : module.productions) {
      if (each.attributes.is_for_editors) declared.insert(each.result.text);
    }
  }
  for (const SymbolId id : grammar.symbols.ids()) {
    const Symbol& symbol = grammar[id];
    if (symbol.form != Form::sort || !symbol.productions.empty() || symbol.yield == Yield::layout ||
        !is_used[index_of(id)] || modules.recovery.may_define(symbol.text))
      continue;
    Diagnostic found = error(Code::undeclared, symbol.first_use, "the sort `{}` has no productions", symbol.text);
    if (std::ranges::count(defined, symbol.text) == 0) {
      found = std::move(found).suggest(symbol.text, defined);
    } else if (symbol.level == Level::lexical) {
      found.message += " in lexical syntax";
      found.notes.emplace_back("a lexical production cannot use a context-free sort");
    } else {
      found.message += symbol.level == Level::kernel ? " in kernel syntax" : " in context-free or lexical syntax";
      found.advice = formatted("in kernel syntax, write `{0}-CF` or `{0}-LEX`", symbol.text);
    }
    if (declared.contains(symbol.text) || !is_needed[index_of(id)]) found.severity = Severity::warning;
    diagnostics.report(std::move(found));
  }
}

void report_unused_sorts(const Grammar& grammar, const Modules& modules, Diagnostics& diagnostics) {
  if (grammar.declared_starts.empty() || modules.recovery.has_errors()) return;
  const std::vector<bool> is_reached = reachable_from(grammar.declared_starts, grammar);
  std::set<std::string_view> settled = {"LAYOUT"};
  for (const SymbolId id : grammar.symbols.ids()) {
    if (grammar[id].form == Form::sort && is_reached[index_of(id)]) settled.insert(grammar[id].text);
  }
  const auto report = [&](const syntax::Symbol& sort) {
    if (sort.form == Form::sort && settled.insert(sort.text).second)
      diagnostics.report(warning(Code::unused, sort.span, "no start symbol leads to the sort `{}`", sort.text));
  };
  for (const syntax::Module& module : modules.all) {
    for (const syntax::Production& production : module.productions) {
      if (!production.attributes.is_for_editors) report(production.result);
    }
  }
  for (const syntax::Module& module : modules.all) std::ranges::for_each(module.sorts, report);
}

}  // namespace pleach::internal::sdf

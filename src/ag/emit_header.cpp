#include <algorithm>

#include "ag/emit.hpp"

namespace pleach::internal::ag {
namespace {

void emit_blocks(const Grammar& grammar, syntax::Block::Place place, CppWriter& out) {
  for (const syntax::Block& block : grammar.module->blocks) {
    if (block.place == place) out.quote(block.code.span, block.code.column, block.code.span.text());
  }
  out.from_here();
  out.blank();
}

/// Writes a static_assert on each attribute type before any other use, so that the C++ compiler reports a bad type at
/// its line in the grammar.
void emit_type_checks(const Grammar& grammar, CppWriter& out) {
  std::set<std::string_view> seen{"int", "bool", "std::string"};
  for (const Nonterminal& nonterminal : grammar.nonterminals) {
    for (const Named<Attribute>* side : {&nonterminal.inherited, &nonterminal.synthesized}) {
      for (const Attribute& attribute : *side) {
        if (attribute.type.nonterminal != none || !seen.insert(attribute.type.text).second) continue;
        out.from(attribute.written->type.name.span);
        out.line("static_assert(std::is_object_v<{}>);", attribute.type.text);
      }
    }
  }
  out.from_here();
}

void emit_wrapper_types(const Nonterminal& wrapper, CppWriter& out) {
  out.blank();
  out.open("struct Inh_{}", identifier(wrapper.name.text));
  for (const Attribute& attribute : wrapper.inherited) {
    const std::string member = attribute.type.text + " " + identifier(attribute.name());
    if (const std::optional<Snippet>& initial = attribute.written->initial) {
      const bool is_empty = initial->span.text().find_first_not_of(" \t\r\n") == std::string_view::npos;
      out.from(initial->span);
      out.line("{} = {};", member, is_empty ? "{}" : initial->span.text());
    } else {
      out.line("{};", member);
    }
  }
  out.from_here();
  out.close(";");
  out.open("struct Syn_{}", identifier(wrapper.name.text));
  for (const Attribute& attribute : wrapper.synthesized) {
    out.line("{} {};", attribute.type.text, identifier(attribute.name()));
  }
  out.close(";");
}

void emit_evaluate(const Nonterminal& wrapper, bool is_incremental, CppWriter& out) {
  const std::string name = identifier(wrapper.name.text);
  const auto has_initial = [](const Attribute& attribute) { return attribute.written->initial.has_value(); };
  out.blank();
  out.open("[[nodiscard]] inline Syn_{0} evaluate({0} const& tree, Inh_{0} inherited{1})", name,
           std::ranges::all_of(wrapper.inherited, has_initial) ? " = {}" : "");
  out.line("return ag_detail::plain::enter(tree, inherited);");
  out.close();
  if (!is_incremental) return;
  out.open("[[nodiscard]] inline Syn_{0} evaluate({0} const& tree, Inh_{0} inherited, pleach::ag::Cache& cache)", name);
  out.line("return ag_detail::incremental::enter(tree, inherited, cache);");
  out.close();
}

void emit_evaluator(const Grammar& grammar, const Schedule& schedule, CppWriter& out) {
  const bool is_incremental = !grammar.module->incrementals.empty();
  // Generating the visits determines which rule functions are needed, but the rules come first in the header.
  RuleFunctions rules(grammar, schedule);
  CppWriter visits;
  for (const auto& [mode, name] : {std::pair{Mode::plain, "plain"}, {Mode::incremental, "incremental"}}) {
    if (mode == Mode::incremental && !is_incremental) continue;
    visits.blank();
    visits.line("namespace {} {{", name);
    emit_visits(grammar, schedule, mode, rules, visits);
    visits.line("}}  // namespace {}", name);
  }

  emit_type_checks(grammar, out);
  for (const Nonterminal& nonterminal : grammar.nonterminals) {
    if (nonterminal.is_wrapper) emit_wrapper_types(nonterminal, out);
  }
  out.line("\n#pragma GCC diagnostic push");
  for (const std::string_view warning :
       {"unused-parameter", "unused-variable", "unused-but-set-variable", "unused-but-set-parameter", "shadow"}) {
    out.line("#pragma GCC diagnostic ignored \"-W{}\"", warning);
  }
  out.line("namespace ag_detail {{");
  out.line("namespace rt = pleach::ag::detail;");
  out.line("using namespace rt::defaults;\n");
  rules.emit(out);
  out.append(visits.text());
  out.line("}}  // namespace ag_detail");
  out.line("#pragma GCC diagnostic pop");
  for (const Nonterminal& nonterminal : grammar.nonterminals) {
    if (nonterminal.is_wrapper) emit_evaluate(nonterminal, is_incremental, out);
  }
}

}  // namespace

std::string emit_header(const Grammar& grammar, const Schedule& schedule, const std::string& path) {
  const std::optional<Name>& module = grammar.module->name;
  CppWriter out(path);
  out.line("// Written by `pleach ag` from {}. Change the grammar, not this file.",
           in_quotes(grammar.module->files[0]));
  out.line("// NOLINTBEGIN\n#pragma once\n");
  out.line("#include <pleach/ag/{}.hpp>", grammar.module->incrementals.empty() ? "runtime" : "cache");
  emit_blocks(grammar, syntax::Block::Place::imports, out);
  if (module) out.line("namespace {} {{\n", module->text);
  emit_type_names(grammar, out);
  emit_blocks(grammar, syntax::Block::Place::before_nodes, out);
  emit_nodes(grammar, out);
  emit_blocks(grammar, syntax::Block::Place::before_rules, out);
  if (!schedule.protocols.empty()) emit_evaluator(grammar, schedule, out);
  emit_blocks(grammar, syntax::Block::Place::last, out);
  if (module) out.line("}}  // namespace {}", module->text);
  out.line("// NOLINTEND");
  return out.text();
}

}  // namespace pleach::internal::ag

#include "ag/explain.hpp"

#include <algorithm>

#include "ag/cpp_names.hpp"
#include "ag/dependencies.hpp"
#include "support/cpp_writer.hpp"
#include "support/render.hpp"

namespace pleach::internal::ag {
namespace {

Index find_production(const Grammar& grammar, std::string_view name) {
  std::vector<std::string> names;
  for (const Production& production : grammar.productions) {
    if (names.emplace_back(grammar.name_of(production)) == name) return names.size() - 1;
  }
  throw Error(error(Code::undeclared, {}, "there is no production `{}`", name)
                  .help("name one as `Nonterminal.Constructor`")
                  .suggest(name, {names.begin(), names.end()}));
}

std::string_view style_of(const Production& production, const Dependency& dependency) {
  switch (dependency.kind) {
    case Dependency::Kind::rule:
      return production.rules[dependency.cause].origin == Rule::Origin::written ? "" : " [color=gray60]";
    case Dependency::Kind::order: return " [color=red, style=dotted, constraint=false]";
    case Dependency::Kind::tree:
    case Dependency::Kind::induced: return " [style=dashed]";
  }
  return {};
}

void draw_value(const Production& production, Index index, CppWriter& out) {
  const Value& value = production.values[index];
  std::string_view style = "shape=ellipse";
  if (value.attribute != nullptr) style = value.is_inherited() ? "fillcolor=lightblue" : "fillcolor=wheat";
  const bool is_missing = value.needs_rule() && value.rule == none;
  out.line("v{} [label={}, {}{}];", index, in_quotes((value.is_starred() ? "*" : "") + value.name), style,
           is_missing ? ", color=red" : "");
}

}  // namespace

std::string supplied_rules_text(const Grammar& grammar) {
  std::string text;
  for (const Production& production : grammar.productions) {
    std::vector<bool> is_read(production.values.size());
    for (const Rule& rule : production.rules) {
      for (const Index value : rule.reads()) is_read[value] = true;
    }
    std::string lines;
    for (const Rule& rule : production.rules) {
      if (rule.origin == Rule::Origin::written) continue;
      if (rule.origin == Rule::Origin::self && !is_read[rule.targets[0]]) continue;
      lines += formatted("  {:<40}  -- {}\n", printable(text_of(production, rule)), origin_of(rule));
    }
    if (lines.empty()) continue;
    text += formatted("SEM {} | {}\n{}", grammar.owner(production).name.text, production.name.text, lines);
  }
  return text;
}

std::string production_picture(const Grammar& grammar, std::string_view name) {
  const Index index = find_production(grammar, name);
  const Production& production = grammar.productions[index];
  const DependencyGraph graph = find_dependencies(grammar, [](Index, const Order&) { return true; }).graphs[index];

  CppWriter out;
  out.open("digraph {}", in_quotes(name));
  out.line("label={}; labelloc=t; rankdir=LR;", in_quotes(name));
  out.line("node [shape=box, style=filled, fillcolor=white];");
  std::set<std::pair<Index, Index>> drawn;
  std::vector<bool> is_used(graph.size());
  for (Index to = 0; to < graph.size(); ++to) {
    for (const Dependency& dependency : graph[to]) {
      // Omit the obvious edge from a child's tree to its attributes, unless the child is computed.
      if (dependency.kind == Dependency::Kind::tree && production.values[dependency.value].kind == Value::Kind::field)
        continue;
      if (drawn.emplace(dependency.value, to).second)
        out.line("v{} -> v{}{};", dependency.value, to, style_of(production, dependency));
      is_used[dependency.value] = true;
    }
  }
  std::map<Index, std::vector<Index>> by_child;
  for (Index value = 0; value < graph.size(); ++value) {
    const Value& shown = production.values[value];
    if (is_used[value] || shown.kind != Value::Kind::field) by_child[shown.child].push_back(value);
  }
  for (const auto& [child, values] : by_child) {
    if (child != none) {
      const Child& shown = production.children[child];
      out.open("subgraph cluster_{}", child);
      out.line("label={};", in_quotes(shown.name + " : " + grammar.nonterminals[shown.nonterminal].name.text));
    }
    for (const Index value : values) draw_value(production, value, out);
    if (child != none) out.close();
  }
  out.close();
  return out.text();
}

}  // namespace pleach::internal::ag

// Starred attributes. A star changes no result: it promises that the value is never copied on its way.
//
// Each value that a cell holds in turn is a version. A version has at most one consumer, the rule that overwrites it
// or hands it on, and every other rule that reads it has to run first. That is a dependency like any other, so the
// ordinary scheduler orders any number of cells, and where no order exists it finds a cycle.
#include <algorithm>

#include "ag/resolve.hpp"

namespace pleach::internal::ag {
namespace {

/// For each version, the attribute whose cell holds it. A local is a version if it comes from an UPDATE of
/// one, or if it has a cell's name, so that copy rules pass it on.
std::vector<const Attribute*> find_versions(const Production& production) {
  std::vector<const Attribute*> cells(production.values.size());
  std::vector<std::vector<Index>> updates(production.values.size());
  std::vector<Index> open;
  for (Index i = 0; i < production.values.size(); ++i) {
    const Value& value = production.values[i];
    if (value.is_cell() && !value.needs_rule()) {
      cells[i] = value.attribute;
      open.push_back(i);
    } else if (value.kind == Value::Kind::local && value.rule != none && production.rules[value.rule].updated != none) {
      updates[production.rules[value.rule].updated].push_back(i);
    }
  }
  for (const Rule& rule : production.rules) {
    const Value& target = production.values[rule.targets[0]];
    if (rule.origin != Rule::Origin::copy || !target.is_cell()) continue;
    const Index source = rule.inputs[0].value;
    if (production.values[source].kind != Value::Kind::local || cells[source] != nullptr) continue;
    cells[source] = target.attribute;
    open.push_back(source);
  }
  for (Index i = 0; i < open.size(); ++i) {
    for (const Index local : updates[open[i]]) {
      if (cells[local] != nullptr) continue;
      cells[local] = cells[open[i]];
      open.push_back(local);
    }
  }
  return cells;
}

/// The versions of which the rule defines a successor.
std::vector<Index> candidates_of(const Production& production, const Rule& rule,
                                 const std::vector<const Attribute*>& cells) {
  if (rule.updated != none && cells[rule.updated] != nullptr) return {rule.updated};
  std::vector<Index> versions;
  for (const Input& input : rule.inputs) {
    const auto continues = [&](Index target) {
      const Value& value = production.values[target];
      if (rule.origin == Rule::Origin::copy) return !value.is_read_only();  // No copy that was not asked for.
      const Attribute* cell = value.is_cell() ? value.attribute : cells[target];
      return cell != nullptr && cell->name() == cells[input.value]->name();
    };
    if (cells[input.value] == nullptr || (!versions.empty() && versions.back() == input.value)) continue;
    if (rule.updated == none && std::ranges::any_of(rule.targets, continues)) versions.push_back(input.value);
  }
  return versions;
}

std::vector<Index> find_consumers(Production& production, Diagnostics& diagnostics) {
  const std::vector<const Attribute*> cells = find_versions(production);
  std::vector<Index> consumers(production.values.size(), none);
  // A rule that joins several versions takes whichever the others leave.
  for (const bool has_choice : {false, true}) {
    for (Index index = 0; index < production.rules.size(); ++index) {
      Rule& rule = production.rules[index];
      const std::vector<Index> versions = candidates_of(production, rule, cells);
      if (versions.empty() || (versions.size() > 1) != has_choice) continue;
      const auto unclaimed = std::ranges::find(versions, none, [&](Index version) { return consumers[version]; });
      if (unclaimed != versions.end()) {
        rule.consumed = *unclaimed;
        consumers[rule.consumed] = index;
        continue;
      }
      const Rule& other = production.rules[consumers[versions[0]]];
      diagnostics.report(error(Code::in_place, other.origin == Rule::Origin::written ? other.span : rule.span,
                               "two rules take `@{}`, which is updated in place", production.values[versions[0]].name)
                             .note("the write: " + describe(production, other))
                             .note("the read, and a second write: " + describe(production, rule))
                             .help(advice_on_cell(production, versions[0])));
    }
  }
  return consumers;
}

}  // namespace

std::string advice_on_cell(const Production& production, Index version) {
  return formatted("take a snapshot, `loc.old = @{}`, and read `@loc.old`; or drop the star from `{}`",
                   production.values[version].name, find_versions(production)[version]->name());
}

void order_cells(const Grammar& grammar, Production& production, Diagnostics& diagnostics) {
  const std::vector<Index> consumers = find_consumers(production, diagnostics);
  for (Index reader = 0; reader < production.rules.size(); ++reader) {
    Rule& rule = production.rules[reader];
    for (const Input& input : rule.inputs) {
      const Index writer = consumers[input.value];
      if (writer == none) continue;
      if (writer == reader) {
        if (rule.updated != input.value) continue;
        const std::string& name = production.values[input.value].name;
        diagnostics.report(error(Code::in_place, rule.span, "this rule reads `@{}` while it updates it in place", name)
                               .note("the read and the write: " + describe(production, rule))
                               .help("read `it`; or " + advice_on_cell(production, input.value)));
        break;
      }
      std::vector<Index> reads{rule.targets[0]};
      const Value& target = production.values[rule.targets[0]];
      if (rule.is_copy && target.is_read_only() && (target.is_starred() || rule.origin == Rule::Origin::copy)) {
        // The child borrows the cell, and may look at it until its last result is in.
        const Child& child = production.children[target.child];
        reads.resize(grammar.nonterminals[child.nonterminal].synthesized.size());
        for (Index i = 0; i < reads.size(); ++i) reads[i] = child.first_synthesized + i;
      } else {
        rule.is_snapshot = rule.is_copy;
      }
      for (const Index before : reads) {
        for (const Index after : production.rules[writer].targets) {
          production.orders.push_back({before, after, rule.span, reader, writer});
        }
      }
    }
  }
}

}  // namespace pleach::internal::ag

// Orders the uses of starred attributes, those declared as `a : *T`, which are updated in place. A star changes no
// result; it guarantees that the value is never copied.
//
// A cell is the storage of a starred attribute, and each successive value in it is a version. A version has at most one
// consumer: the rule that overwrites it or passes it on. Every other rule that reads the version must run first. These
// constraints become ordinary dependencies, so the scheduler handles any number of cells, and an impossible order shows
// up as a cycle.
#include <algorithm>

#include "ag/resolve.hpp"

namespace pleach::internal::ag {
namespace {

/// Returns, for each value of the production, the starred attribute in whose storage it lives, or null. A local lives
/// there if it is the result of an UPDATE of such a value, or if a copy rule passes it on to a starred attribute.
std::vector<const Attribute*> find_versions(const Production& production) {
  std::vector<const Attribute*> cells(production.values.size());
  std::vector<std::vector<Index>> updates(production.values.size());
  std::vector<Index> worklist;
  for (Index i = 0; i < production.values.size(); ++i) {
    const Value& value = production.values[i];
    if (value.is_cell() && !value.needs_rule()) {
      cells[i] = value.attribute;
      worklist.push_back(i);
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
    worklist.push_back(source);
  }
  for (Index i = 0; i < worklist.size(); ++i) {
    for (const Index local : updates[worklist[i]]) {
      if (cells[local] != nullptr) continue;
      cells[local] = cells[worklist[i]];
      worklist.push_back(local);
    }
  }
  return cells;
}

/// Returns the starred values that `rule` could overwrite: those that it reads in order to compute the same attribute's
/// next value. `cells` is the result of find_versions().
std::vector<Index> candidates_of(const Production& production, const Rule& rule,
                                 const std::vector<const Attribute*>& cells) {
  if (rule.updated != none && cells[rule.updated] != nullptr) return {rule.updated};
  std::vector<Index> versions;
  for (const Input& input : rule.inputs) {
    const auto continues = [&](Index target) {
      const Value& value = production.values[target];
      // An implicit copy rule must move the starred value on, since the star promises that it is never copied.
      if (rule.origin == Rule::Origin::copy) return !value.is_read_only();
      const Attribute* cell = value.is_cell() ? value.attribute : cells[target];
      return cell != nullptr && cell->name() == cells[input.value]->name();
    };
    if (cells[input.value] == nullptr || (!versions.empty() && versions.back() == input.value)) continue;
    if (rule.updated == none && std::ranges::any_of(rule.targets, continues)) versions.push_back(input.value);
  }
  return versions;
}

/// Decides which rule overwrites or passes on each starred value, and sets Rule::consumed. Returns that rule for each
/// value, or `none`. Reports an error if two rules need the same value.
std::vector<Index> find_consumers(Production& production, Diagnostics& diagnostics) {
  const std::vector<const Attribute*> cells = find_versions(production);
  std::vector<Index> consumers(production.values.size(), none);
  // Rules that can consume only one value go first. A rule that combines several then takes one that is left.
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
                             .help(help_for_cell(production, versions[0])));
    }
  }
  return consumers;
}

}  // namespace

std::string help_for_cell(const Production& production, Index version) {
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
                               .help("read `it`; or " + help_for_cell(production, input.value)));
        break;
      }
      std::vector<Index> reads{rule.targets[0]};
      const Value& target = production.values[rule.targets[0]];
      if (rule.is_copy && target.is_read_only() && (target.is_starred() || rule.origin == Rule::Origin::copy)) {
        // The child reads the starred value by reference, so the rule that overwrites the value must wait for all of
        // the child's synthesized attributes.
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

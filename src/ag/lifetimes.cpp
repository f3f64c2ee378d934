// Computes which values each visit takes as parameters, and which it keeps in a frame for later visits. Both depend on
// the visits to the children, so they are computed as a fixed point.
#include <algorithm>
#include <set>
#include <utility>

#include "ag/schedule.hpp"

namespace pleach::internal::ag {
namespace {

bool insert_sorted(std::vector<Index>& items, Index item) {
  const auto place = std::ranges::lower_bound(items, item);
  if (place != items.end() && *place == item) return false;
  items.insert(place, item);
  return true;
}

/// The visit in which a production computes a value or receives a child's state, and the last visit that reads it.
struct Lifetime {
  Index first = none;
  Index last = 0;

  [[nodiscard]] bool outlives(Index stage) const { return first <= stage && stage < last; }
};

/// Recomputes which values the production of `plan` keeps between visits, and which inherited attributes each visit
/// must be passed. Returns true if a visit of `protocol` gained a parameter, or now has to keep state.
bool update_plan(const Grammar& grammar, const Schedule& schedule, Protocol& protocol, Plan& plan) {
  const Production& production = grammar.productions[plan.production];
  std::vector<Lifetime> values(production.values.size());
  std::vector<std::vector<Index>> stages_of_child(production.children.size());
  bool changed = false;
  for (Index stage = 0; stage < plan.stages.size(); ++stage) {
    Visit& visit = protocol.visits[stage];
    const auto read = [&](Index value) {
      values[value].last = stage;
      if (production.values[value].kind != Value::Kind::inherited || !production.values[value].is_read_only()) return;
      changed |= insert_sorted(visit.parameters, value - production.first_inherited);
    };
    for (const Index attribute : visit.inherited) {
      if (production.values[production.first_inherited + attribute].is_read_only()) continue;
      values[production.first_inherited + attribute].first = stage;
    }
    for (const Step& step : plan.stages[stage].steps) {
      for (const Index value : reads_of(grammar, schedule, plan, step)) read(value);
      if (step.rule != none) {
        for (const Index target : production.rules[step.rule].targets) values[target].first = stage;
        continue;
      }
      stages_of_child[step.child].push_back(stage);
      for (const Index attribute : schedule.protocols[plan.protocols[step.child]].visits[step.visit].synthesized) {
        values[production.children[step.child].first_synthesized + attribute].first = stage;
      }
    }
    for (const Index attribute : visit.synthesized) {
      read(schedule.aliases[plan.production].root[production.first_synthesized + attribute]);
    }
  }
  for (Index index = 0; index + 1 < plan.stages.size(); ++index) {
    Stage& stage = plan.stages[index];
    for (Index value = 0; value < values.size(); ++value) {
      if (values[value].outlives(index)) insert_sorted(stage.kept_values, value);
    }
    for (Index child = 0; child < stages_of_child.size(); ++child) {
      const std::vector<Index>& stages = stages_of_child[child];
      for (Index visit = 0; visit + 1 < stages.size(); ++visit) {
        if (!schedule.protocols[plan.protocols[child]].visits[visit].leaves_frame) continue;
        if (Lifetime{stages[visit], stages[visit + 1]}.outlives(index)) insert_sorted(stage.kept_children, child);
      }
    }
    if (stage.kept_values.empty() && stage.kept_children.empty()) continue;
    changed |= !std::exchange(protocol.visits[index].leaves_frame, true);
  }
  return changed;
}

}  // namespace

std::vector<Index> parameters_of(const Rule& rule) {
  std::vector<Index> values;
  std::set<Index> seen;
  for (const Input& input : rule.inputs) {
    if (seen.insert(input.value).second) values.push_back(input.value);
  }
  return values;
}

std::vector<Index> reads_of(const Grammar& grammar, const Schedule& schedule, const Plan& plan, const Step& step) {
  const Production& production = grammar.productions[plan.production];
  std::vector<Index> values;
  if (step.rule != none) {
    const Rule& rule = production.rules[step.rule];
    values = parameters_of(rule);
    if (rule.updated != none) values.push_back(rule.updated);
  } else {
    const Child& child = production.children[step.child];
    values.push_back(child.tree);
    for (const Index attribute : schedule.protocols[plan.protocols[step.child]].visits[step.visit].parameters) {
      values.push_back(child.first_inherited + attribute);
    }
  }
  for (Index& value : values) value = schedule.aliases[plan.production].root[value];
  return values;
}

void find_lifetimes(const Grammar& grammar, Schedule& schedule) {
  std::vector<std::set<Index>> callers(schedule.protocols.size());
  std::set<Index> worklist;
  for (Index index = 0; index < schedule.protocols.size(); ++index) {
    Protocol& protocol = schedule.protocols[index];
    for (Visit& visit : protocol.visits) {
      for (const Index attribute : visit.inherited) {
        if (grammar.nonterminals[protocol.nonterminal].inherited[attribute].partner == none) continue;
        visit.parameters.push_back(attribute);
      }
    }
    for (const Plan& plan : protocol.plans) {
      for (const Index callee : plan.protocols) {
        if (callee != none) callers[callee].insert(index);
      }
    }
    worklist.insert(worklist.end(), index);
  }
  while (!worklist.empty()) {
    const Index index = worklist.extract(std::prev(worklist.end())).value();
    Protocol& protocol = schedule.protocols[index];
    bool changed = false;
    for (Plan& plan : protocol.plans) changed |= update_plan(grammar, schedule, protocol, plan);
    if (changed) worklist.insert(callers[index].begin(), callers[index].end());
  }
}

}  // namespace pleach::internal::ag

#include "ag/schedule.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "ag/resolve.hpp"

namespace pleach::internal::ag {
namespace {

/// For each successive visit to a child, the synthesized attributes that its parent asks for.
using Requests = std::vector<std::vector<Index>>;

Aliases find_aliases(const Production& production, const DependencyGraph& graph) {
  Aliases aliases{sort_values(graph).values, std::vector<Index>(production.values.size())};
  std::vector<std::string_view> types(production.values.size());
  for (const Index index : aliases.order) {
    const Value& value = production.values[index];
    aliases.root[index] = index;
    types[index] = value.type.text;
    if (value.rule == none) continue;
    const Rule& rule = production.rules[value.rule];
    if (types[index].empty() && rule.updated != none) types[index] = types[rule.updated];
    if (!rule.is_copy) continue;
    const Index source = rule.inputs[0].value;
    if (types[index].empty()) types[index] = types[source];
    // The target of a copy rule can share its source's storage if the types are equal. If the source's type is deduced,
    // a read-only inherited target can too, because passing it as a parameter converts it.
    const bool fits = types[index] == types[source] || (types[source].empty() && value.is_read_only());
    if (fits && !rule.is_snapshot) aliases.root[index] = aliases.root[source];
  }
  return aliases;
}

/// Orders one production's rules and child visits, for one sequence of visits from its parent. It runs each rule as
/// early as possible and visits each child as late as possible, so that each visit computes as many attributes as it
/// can.
class Planner {
 public:
  Planner(const Production& production, const DependencyGraph& graph, const Aliases& aliases)
      : production_(production),
        graph_(graph),
        aliases_(aliases),
        is_needed_(graph.size()),
        is_done_(graph.size()),
        rank_(graph.size()),
        requests_(production.children.size()) {
    for (Index i = 0; i < aliases.order.size(); ++i) rank_[aliases.order[i]] = i;
  }

  Stage plan(const Visit& visit) {
    std::vector<Index> pending = demand(visit);
    std::ranges::sort(pending, {}, [&](Index value) { return rank_[value]; });
    Stage stage;
    while (true) {
      for (const Index value : pending) try_rule(value, stage);
      std::erase_if(pending, [&](Index value) { return is_done_[value]; });
      if (pending.empty()) return stage;
      visit_child(pending, stage);
    }
  }

  [[nodiscard]] const std::vector<Requests>& requests() const { return requests_; }
  [[nodiscard]] const std::vector<Index>& missing() const { return missing_; }

 private:
  std::vector<Index> demand(const Visit& visit) {
    std::vector<Index> pending;
    const auto add = [&](Index value) {
      if (!is_needed_[value]) pending.push_back(value);
      is_needed_[value] = true;
    };
    for (const Index attribute : visit.synthesized) add(production_.first_synthesized + attribute);
    for (Index i = 0; i < pending.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows.
      for (const Dependency& dependency : graph_[pending[i]]) add(dependency.value);
    }
    return pending;
  }

  [[nodiscard]] bool is_ready(Index value) const {
    return std::ranges::all_of(graph_[value], [&](const Dependency& dependency) { return is_done_[dependency.value]; });
  }

  void try_rule(Index index, Stage& stage) {
    const Value& value = production_.values[index];
    if (is_done_[index] || value.kind == Value::Kind::child_synthesized || !is_ready(index)) return;
    is_done_[index] = true;
    if (value.rule == none) {
      if (value.needs_rule()) missing_.push_back(index);
    } else if (aliases_.root[index] == index) {
      stage.steps.push_back({.rule = value.rule});
      for (const Index target : production_.rules[value.rule].targets) is_done_[target] = true;
    }
  }

  /// Adds a child visit to `stage`. It picks the first child for which all the attributes in `pending` can be computed
  /// now, or else the first for which any can.
  void visit_child(const std::vector<Index>& pending, Stage& stage) {
    std::map<Index, std::vector<Index>> ready;
    std::set<Index> blocked;
    for (const Index index : pending) {
      const Value& value = production_.values[index];
      if (value.kind != Value::Kind::child_synthesized) continue;
      if (is_ready(index)) {
        ready[value.child].push_back(index);
      } else {
        blocked.insert(value.child);
      }
    }
    const auto whole = std::ranges::find_if(ready, [&](const auto& each) { return !blocked.contains(each.first); });
    auto& [child, values] = whole != ready.end() ? *whole : *ready.begin();
    std::ranges::sort(values);
    stage.steps.push_back({.child = child, .visit = requests_[child].size()});
    std::vector<Index>& wanted = requests_[child].emplace_back();
    for (const Index value : values) {
      is_done_[value] = true;
      wanted.push_back(value - production_.children[child].first_synthesized);
    }
  }

  const Production& production_;
  const DependencyGraph& graph_;
  const Aliases& aliases_;
  std::vector<bool> is_needed_;
  std::vector<bool> is_done_;
  std::vector<Index> rank_;
  std::vector<Requests> requests_;  // Indexed by child.
  std::vector<Index> missing_;
};

class Scheduler {
 public:
  Scheduler(const Grammar& grammar, Diagnostics& diagnostics)
      : grammar_(grammar), dependencies_(find_demanded_dependencies(grammar)), diagnostics_(diagnostics) {}

  Schedule run() && {
    for (Index i = 0; i < grammar_.productions.size(); ++i) {
      schedule_.aliases.push_back(find_aliases(grammar_.productions[i], dependencies_.graphs[i]));
    }
    for (Index index = 0; index < grammar_.nonterminals.size(); ++index) {
      std::vector<Index> everything(grammar_.nonterminals[index].synthesized.size());
      std::iota(everything.begin(), everything.end(), 0);
      schedule_.entries.push_back(grammar_.nonterminals[index].is_wrapper ? protocol_for(index, {everything}) : none);
    }
    for (Index protocol = 0; protocol < schedule_.protocols.size(); ++protocol) {
      for (const Index production : grammar_.nonterminals[schedule_.protocols[protocol].nonterminal].productions) {
        Plan plan = make_plan(protocol, production);
        schedule_.protocols[protocol].plans.push_back(std::move(plan));
      }
    }
    return std::move(schedule_);
  }

 private:
  Index protocol_for(Index nonterminal, const Requests& requests) {
    const auto [entry, is_new] = known_.try_emplace({nonterminal, requests}, schedule_.protocols.size());
    if (!is_new) return entry->second;
    Protocol& protocol = schedule_.protocols.emplace_back(Protocol{nonterminal});
    std::vector<bool> is_given(grammar_.nonterminals[nonterminal].inherited.size());
    for (const std::vector<Index>& wanted : requests) {
      Visit& visit = protocol.visits.emplace_back(Visit{.synthesized = wanted});
      for (Index down = 0; down < is_given.size(); ++down) {
        const auto needs_it = [&](Index up) { return dependencies_.io_relation[nonterminal][up][down]; };
        if (is_given[down] || std::ranges::none_of(wanted, needs_it)) continue;
        is_given[down] = true;
        visit.inherited.push_back(down);
      }
    }
    return entry->second;
  }

  Plan make_plan(Index protocol, Index index) {
    const Production& production = grammar_.productions[index];
    Planner planner(production, dependencies_.graphs[index], schedule_.aliases[index]);
    Plan plan{index};
    for (const Visit& visit : schedule_.protocols[protocol].visits) {
      steps_ += 1 + plan.stages.emplace_back(planner.plan(visit)).steps.size();
    }
    if (steps_ > max_steps) {
      const Name& name = grammar_.owner(production).name;
      throw Error(error(Code::too_large, name.span, "the schedule has more than {} steps", max_steps)
                      .note(formatted("nonterminals such as `{}` are visited in too many different ways", name.text)));
    }
    for (Index child = 0; child < production.children.size(); ++child) {
      const Requests& requests = planner.requests()[child];
      plan.protocols.push_back(requests.empty() ? none
                                                : protocol_for(production.children[child].nonterminal, requests));
    }
    for (const Index value : planner.missing()) {
      if (!reported_.emplace(index, value).second) continue;
      diagnostics_.report(missing_rule(Severity::error, grammar_, production, production.values[value]));
    }
    return plan;
  }

  const Grammar& grammar_;
  Dependencies dependencies_;
  Diagnostics& diagnostics_;
  Schedule schedule_;
  std::map<std::pair<Index, Requests>, Index> known_;
  std::set<std::pair<Index, Index>> reported_;
  std::size_t steps_ = 0;
};

}  // namespace

Schedule make_schedule(const Grammar& grammar, Diagnostics& diagnostics) {
  Schedule schedule = Scheduler(grammar, diagnostics).run();
  diagnostics.stop_on_errors();
  find_lifetimes(grammar, schedule);
  return schedule;
}

}  // namespace pleach::internal::ag

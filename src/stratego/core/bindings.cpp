// Finds out which variables are bound at each occurrence, and what each local definition captures.
//
// A match binds a variable that is still unbound, and compares one that is bound. Usually the program text decides
// which, and the variable is compiled as a plain value. Any other variable is a *slot*, which is tested at run time,
// keeps its value after a failure, and may be bound by a closure.
#include <algorithm>
#include <map>

#include "stratego/core/core.hpp"

namespace pleach::internal::stratego::core {
namespace {

class Bindings {
 public:
  explicit Bindings(Unit& unit) : unit_(unit), states_(unit.variables.size(), Binding::unbound) {}

  void walk_definition(DefinitionId id) {
    Definition& definition = unit_.definitions[id];
    const DefinitionId outer = std::exchange(current_, id);
    const std::size_t mark = log_.size();
    for (const VariableId parameter : definition.term_parameters) set(parameter, Binding::bound);
    walk(definition.body);
    current_ = outer;
    // A local definition may or may not have run by any later point, so the outer variables that it binds may be bound
    // or unbound from here on.
    for (const auto& [variable, state] : undo(mark)) {
      if (unit_.variables[variable].owner != id) set(variable, Binding::either);
    }
  }

 private:
  using Changes = std::map<VariableId, Binding>;

  void set(VariableId variable, Binding state) {
    if (states_[variable] != state) log_.emplace_back(variable, std::exchange(states_[variable], state));
  }

  /// Undoes the changes logged since `mark`. Returns each variable that this changes, with the state that it had before
  /// the undo.
  Changes undo(std::size_t mark) {
    Changes changes;
    for (; log_.size() > mark; log_.pop_back()) {
      const auto [variable, before] = log_.back();
      changes.emplace(variable, std::exchange(states_[variable], before));
    }
    std::erase_if(changes, [&](const auto& change) { return states_[change.first] == change.second; });
    return changes;
  }

  void walk_term(Term& term, bool is_pattern) {
    if (term.kind == Term::Kind::variable) {
      Variable& variable = unit_.variables[term.id()];
      const bool is_captured = variable.owner != current_;
      if (is_captured) unit_.definitions[current_].captured_variables.push_back(term.id());
      term.binding = is_captured && states_[term.id()] == Binding::unbound ? Binding::either : states_[term.id()];
      variable.is_slot |= term.binding == Binding::either || (!is_pattern && term.binding == Binding::unbound);
      if (is_pattern) set(term.id(), Binding::bound);
    }
    for (Term& part : term.parts) walk_term(part, is_pattern);
  }

  /// Records the bindings in a strategy. Returns false if it obviously always fails.
  bool walk(Strategy& strategy) {
    if (strategy.kind == Strategy::Kind::choice) return walk_choice(strategy);
    for (Term& term : strategy.terms) walk_term(term, strategy.kind == Strategy::Kind::match);
    for (const DefinitionId id : strategy.strategies) {
      const bool is_defined_here =
          strategy.kind == Strategy::Kind::let || unit_.definitions[id].kind == Definition::Kind::argument;
      if (is_defined_here) walk_definition(id);
    }
    bool can_succeed = strategy.kind != Strategy::Kind::fail;
    for (Strategy& part : strategy.parts) can_succeed &= walk(part);
    for (const VariableId scoped : strategy.variables) set(scoped, Binding::unbound);
    return can_succeed;
  }

  /// Records the bindings in a choice, and returns false if it obviously always fails. Each branch starts from the
  /// bindings before the choice. Afterwards a variable is surely bound only if every branch that can succeed binds it.
  bool walk_choice(Strategy& choice) {
    std::map<VariableId, std::size_t> binders;
    std::size_t branches = 0;
    for (std::size_t i = 0; i < choice.parts.size(); i += 2) {
      const std::size_t mark = log_.size();
      bool can_succeed = walk(choice.parts[i]);
      can_succeed &= walk(choice.parts[i + 1]);
      branches += can_succeed ? 1 : 0;
      for (const auto& [variable, state] : undo(mark)) {
        binders[variable] += can_succeed && state == Binding::bound ? 1 : 0;
      }
    }
    for (const auto& [variable, count] : binders) {
      const bool is_bound = count > 0 && count == branches;
      set(variable, is_bound ? Binding::bound : Binding::either);
      if (is_bound) choice.variables.push_back(variable);
    }
    return branches > 0;
  }

  Unit& unit_;
  std::vector<Binding> states_;
  std::vector<std::pair<VariableId, Binding>> log_;  // The undo log: each changed variable and its former state.
  DefinitionId current_ = 0;
};

void sort_uniquely(std::vector<std::uint32_t>& ids) {
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
}

/// Adds to the captured variables and parameters of definition `id` those of the definitions that it calls or passes.
/// Returns whether that added any.
bool gather_captures(Unit& unit, DefinitionId id) {
  Definition& definition = unit.definitions[id];
  std::vector<VariableId> variables = definition.captured_variables;
  std::vector<DefinitionId> parameters = definition.captured_parameters;
  for_each_reference(definition.body, [&](DefinitionId named) {
    const Definition& other = unit.definitions[named];
    if (other.kind == Definition::Kind::parameter) parameters.push_back(named);
    variables.insert(variables.end(), other.captured_variables.begin(), other.captured_variables.end());
    parameters.insert(parameters.end(), other.captured_parameters.begin(), other.captured_parameters.end());
  });
  std::erase_if(variables, [&](VariableId each) { return unit.variables[each].owner == id; });
  std::erase_if(parameters, [&](DefinitionId each) { return unit.definitions[each].owner == id; });
  sort_uniquely(variables);
  sort_uniquely(parameters);
  const bool has_grown = variables != definition.captured_variables || parameters != definition.captured_parameters;
  definition.captured_variables = std::move(variables);
  definition.captured_parameters = std::move(parameters);
  return has_grown;
}

}  // namespace

void analyse_bindings(Unit& unit) {
  Bindings bindings(unit);
  std::vector<DefinitionId> inner;
  for (DefinitionId id = 0; id < unit.definitions.size(); ++id) {
    const Definition::Kind kind = unit.definitions[id].kind;
    if (kind == Definition::Kind::global) bindings.walk_definition(id);
    if (kind == Definition::Kind::local || kind == Definition::Kind::argument) inner.push_back(id);
  }
  std::vector<std::vector<DefinitionId>> users(unit.definitions.size());
  for (const DefinitionId id : inner) {
    for_each_reference(unit.definitions[id].body, [&](DefinitionId named) { users[named].push_back(id); });
  }
  // Iterate to a fixed point. A nested definition has a higher id than its parent, so starting from the last means that
  // few are visited twice.
  std::deque<DefinitionId> waiting(inner.rbegin(), inner.rend());
  std::vector<bool> is_waiting(users.size(), true);
  for (; !waiting.empty(); waiting.pop_front()) {
    is_waiting[waiting.front()] = false;
    if (!gather_captures(unit, waiting.front())) continue;
    for (const DefinitionId user : users[waiting.front()]) {
      if (!is_waiting[user]) waiting.push_back(user);
      is_waiting[user] = true;
    }
  }
}

}  // namespace pleach::internal::stratego::core

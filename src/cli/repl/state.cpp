#include "cli/repl/state.hpp"

#include <algorithm>

namespace pleach::internal::repl {

bool State::forget(const std::string& name) {
  const bool was_typed = std::erase_if(definitions, [&](const Definition& each) { return each.name == name; }) > 0;
  if (!snapshot || !snapshot->rules.holds(name)) return was_typed;
  const auto rest = std::make_shared<primitives::Snapshot>(*snapshot);
  rest->rules.forget(name);
  snapshot = rest;
  drop_spent_lines();
  return true;
}

void State::forget_all() {
  definitions.clear();
  if (!snapshot) return;
  const auto rest = std::make_shared<primitives::Snapshot>(*snapshot);
  rest->rules.forget_all();
  snapshot = rest;
}

void State::drop_spent_lines() {
  std::erase_if(definitions, [&](const Definition& each) {
    const auto holds = [&](const std::string& name) { return snapshot->rules.holds(name); };
    return !each.dynamic_rules.empty() && std::ranges::none_of(each.dynamic_rules, holds);
  });
}

}  // namespace pleach::internal::repl

#include "stratego/lower/traits.hpp"

#include <algorithm>

namespace pleach::internal::stratego::lower {
namespace {

using core::DefinitionId;
using core::Strategy;
using core::Term;

std::size_t cost_of(const Term& term) {
  std::size_t cost = term.kind == Term::Kind::variable || term.kind == Term::Kind::wildcard ? 0 : 1;
  for (const Term& part : term.parts) cost += cost_of(part);
  return cost;
}

class TraitFinder {
 public:
  explicit TraitFinder(const core::Unit& unit)
      : unit_(unit), traits_(unit.definitions.size()), marks_(traits_.size()), users_(traits_.size()) {}

  std::vector<Traits> run() && {
    for (const DefinitionId entry : unit_.entries) visit(entry);
    while (!with_effects_.empty()) {
      const DefinitionId id = with_effects_.back();
      with_effects_.pop_back();
      if (!std::exchange(traits_[id].has_effects, true))
        with_effects_.insert(with_effects_.end(), users_[id].begin(), users_[id].end());
    }
    return std::move(traits_);
  }

 private:
  enum class Mark : std::uint8_t { unseen, open, done };

  void visit(DefinitionId id) {
    if (marks_[id] == Mark::open) traits_[id].is_loop_head = true;
    if (marks_[id] != Mark::unseen) return;
    marks_[id] = Mark::open;
    const Strategy& body = unit_.definitions[id].body;
    for_each_reference(body, [&](DefinitionId named) {
      users_[named].push_back(id);
      visit(named);
    });
    for_each_part(body, [&](const Strategy& part) {
      traits_[id].cost += own_cost(part);
      const bool is_primitive = part.kind == Strategy::Kind::primitive;
      const bool has_effects = is_primitive && unit_.primitives[part.id]->has(primitives::Effects::state);
      if (has_effects || part.kind == Strategy::Kind::watched) with_effects_.push_back(id);
    });
    traits_[id].starts_with_match = starts_with_match(body);
    traits_[id].always_fails = always_fails(body, traits_);
    traits_[id].is_innermost = is_innermost(id);
    marks_[id] = Mark::done;
  }

  [[nodiscard]] std::size_t own_cost(const Strategy& strategy) const {
    constexpr std::size_t call = 2;
    const auto named = [&](DefinitionId id) {
      const bool is_small = !traits_[id].is_loop_head && traits_[id].cost <= small_cost;
      return is_small && unit_.definitions[id].kind != core::Definition::Kind::parameter ? traits_[id].cost : call;
    };
    std::size_t cost = 0;
    for (const Term& term : strategy.terms) cost += cost_of(term);
    switch (strategy.kind) {
      case Strategy::Kind::choice: return strategy.parts.size() / 2 - 1;
      case Strategy::Kind::call:
        for (const DefinitionId passed : strategy.strategies) cost += named(passed);
        return cost + named(strategy.id);
      case Strategy::Kind::update:
      case Strategy::Kind::primitive: return cost + call;
      case Strategy::Kind::all:
      case Strategy::Kind::one:
      case Strategy::Kind::some: return 2 * call;
      default: return cost;
    }
  }

  [[nodiscard]] bool starts_with_match(const Strategy& strategy) const {
    if (strategy.kind == Strategy::Kind::match) return cost_of(strategy.terms[0]) > 0;
    if (strategy.kind == Strategy::Kind::call) return traits_[strategy.id].starts_with_match;
    const Strategy* first = strategy.kind == Strategy::Kind::choice ? strategy.parts.data() : first_part(strategy);
    return first != nullptr && starts_with_match(*first);
  }

  [[nodiscard]] bool is_innermost(DefinitionId id) const {
    const core::Definition& definition = unit_.definitions[id];
    const auto recurs = [&](const Strategy& call) {
      return call.kind == Strategy::Kind::call && call.id == id && call.strategies == definition.parameters;
    };
    const std::vector<Strategy>& steps = definition.body.parts;
    if (definition.parameters.size() != 1 || !definition.term_parameters.empty() ||
        definition.body.kind != Strategy::Kind::sequence || steps.size() != 2 || steps[0].kind != Strategy::Kind::all ||
        steps[1].kind != Strategy::Kind::choice || steps[1].parts.size() != 4) {
      return false;
    }
    const std::vector<Strategy>& choice = steps[1].parts;
    return recurs(unit_.definitions[steps[0].strategies[0]].body) && choice[0].kind == Strategy::Kind::call &&
           choice[0].id == definition.parameters[0] && choice[0].strategies.empty() && choice[0].terms.empty() &&
           recurs(choice[1]) && choice[2].kind == Strategy::Kind::id && choice[3].kind == Strategy::Kind::id;
  }

  const core::Unit& unit_;
  std::vector<Traits> traits_;
  std::vector<Mark> marks_;
  std::vector<std::vector<DefinitionId>> users_;
  std::vector<DefinitionId> with_effects_;
};

}  // namespace

std::vector<Traits> find_traits(const core::Unit& unit) { return TraitFinder(unit).run(); }

bool always_fails(const Strategy& strategy, const std::vector<Traits>& traits) {
  switch (strategy.kind) {
    case Strategy::Kind::fail: return true;
    case Strategy::Kind::call: return traits[strategy.id].always_fails;
    case Strategy::Kind::sequence:
    case Strategy::Kind::scope:
    case Strategy::Kind::let:
    case Strategy::Kind::where:
    case Strategy::Kind::watched: return always_fails(strategy.parts.back(), traits);
    default: return false;
  }
}

const Strategy* first_part(const Strategy& strategy) {
  const bool has_one = strategy.kind == Strategy::Kind::sequence || strategy.kind == Strategy::Kind::scope ||
                       strategy.kind == Strategy::Kind::let || strategy.kind == Strategy::Kind::where;
  return has_one ? strategy.parts.data() : nullptr;
}

const Term* leading_pattern(const core::Unit& unit, const Strategy& strategy) {
  constexpr int max_calls = 8;
  int calls = 0;
  for (const Strategy* at = &strategy; at != nullptr && calls < max_calls;) {
    if (at->kind == Strategy::Kind::match) return at->terms.data();
    calls += at->kind == Strategy::Kind::call ? 1 : 0;
    at = at->kind == Strategy::Kind::call ? &unit.definitions[at->id].body : first_part(*at);
  }
  return nullptr;
}

}  // namespace pleach::internal::stratego::lower

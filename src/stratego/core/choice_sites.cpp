#include "stratego/core/choice_sites.hpp"

#include <algorithm>
#include <optional>
#include <set>

namespace pleach::internal::stratego::core {
namespace {

using trace::Role;

/// What a strategy may apply first, and so to its own input term: the sites of rules and named strategies (`attempts`;
/// see trace::Site::is_attempt()), and strategy parameters.
struct FirstAttempts {
  std::set<trace::SiteId> attempts;
  std::set<DefinitionId> parameters;
};

class ChoiceSites {
 public:
  explicit ChoiceSites(Unit& unit) : unit_(unit), first_attempts_(unit.definitions.size()) {}

  void add_to(Definition& definition) {
    bool is_fixed_point = false;
    for_each_part(definition.body, [&](const Strategy& part) { is_fixed_point |= is_round_test(part); });
    add_to(definition.body, is_fixed_point ? std::span(definition.parameters) : std::span<DefinitionId>());
  }

 private:
  [[nodiscard]] bool is_round_test(const Strategy& strategy) const {
    return strategy.kind == Strategy::Kind::primitive &&
           unit_.primitives[strategy.id]->role == primitives::Role::tests_fixed_point;
  }

  /// Adds sites throughout `strategy`. In a definition that iterates to a fixed point, `repeated` is its strategy
  /// parameters, and each call of one gets a site as an iteration.
  void add_to(Strategy& strategy, std::span<const DefinitionId> repeated) {
    for (Strategy& part : strategy.parts) add_to(part, repeated);
    if (strategy.kind == Strategy::Kind::choice) {
      add_to_choice(strategy);
    } else if (is_round_test(strategy)) {
      wrap(strategy, {Role::round_test});
    } else if (strategy.kind == Strategy::Kind::call && std::ranges::count(repeated, strategy.id) > 0) {
      wrap(strategy, {Role::round});
    }
  }

  /// Wraps each alternative but the last in a site. The last needs none, since the whole choice fails if it does, and
  /// so it can remain a tail call.
  void add_to_choice(Strategy& choice) {
    const auto rivals = std::make_shared<std::map<trace::SiteId, std::uint32_t>>();
    for (std::uint32_t index = 0; index < choice.parts.size() / 2; ++index) {
      Strategy& guard = choice.parts[std::size_t{2} * index];
      FirstAttempts first;
      gather(guard, first);
      for (const trace::SiteId attempt : first.attempts) (*rivals)[attempt] = index;
      if (&guard == &choice.parts.end()[-2]) break;
      // The condition of an `if` does not compete with the rules in the `else` branch, so it lists no competing
      // attempts.
      const bool is_test = guard.kind == Strategy::Kind::where;
      wrap(guard, {.role = Role::alternative, .index = index, .competing_attempts = is_test ? nullptr : rivals});
    }
  }

  void wrap(Strategy& strategy, trace::Site site) {
    site.span = strategy.span;
    Strategy wrapper{Strategy::Kind::watched, strategy.span, static_cast<std::uint32_t>(unit_.watched.size())};
    wrapper.parts.push_back(std::move(strategy));
    strategy = std::move(wrapper);
    unit_.watched.push_back(std::move(site));
  }

  void gather(const Strategy& strategy, FirstAttempts& into) {
    switch (strategy.kind) {
      case Strategy::Kind::watched:
        if (unit_.watched[strategy.id].is_attempt()) into.attempts.insert(strategy.id);
        if (unit_.watched[strategy.id].role == Role::rule) return;
        [[fallthrough]];
      case Strategy::Kind::sequence:
      case Strategy::Kind::scope:
      case Strategy::Kind::let: return gather(strategy.parts[0], into);
      case Strategy::Kind::choice:
        for (std::size_t i = 0; i < strategy.parts.size(); i += 2) gather(strategy.parts[i], into);
        return;
      case Strategy::Kind::call: return gather_call(strategy.id, strategy.strategies, into);
      default: return;
    }
  }

  void gather_call(DefinitionId callee, std::span<const DefinitionId> passed, FirstAttempts& into) {
    const std::vector<DefinitionId>& own = unit_.definitions[callee].parameters;
    const FirstAttempts& first = first_attempts_of(callee);
    into.attempts.insert(first.attempts.begin(), first.attempts.end());
    for (const DefinitionId parameter : first.parameters) {
      const auto position = static_cast<std::size_t>(std::ranges::find(own, parameter) - own.begin());
      if (position == own.size()) {
        into.parameters.insert(parameter);
      } else if (position < passed.size()) {
        gather_call(passed[position], {}, into);
      }
    }
  }

  /// Returns the FirstAttempts of a definition, and caches them. The cached value is empty during the computation, so a
  /// recursive call adds nothing.
  const FirstAttempts& first_attempts_of(DefinitionId id) {
    if (!first_attempts_[id]) {
      first_attempts_[id].emplace();
      FirstAttempts found;
      if (unit_.definitions[id].kind == Definition::Kind::parameter) found.parameters.insert(id);
      gather(unit_.definitions[id].body, found);
      *first_attempts_[id] = std::move(found);
    }
    return *first_attempts_[id];
  }

  Unit& unit_;
  std::vector<std::optional<FirstAttempts>> first_attempts_;  // Indexed by definition.
};

}  // namespace

void add_choice_sites(Unit& unit) {
  if (unit.detail != trace::Detail::places) return;
  ChoiceSites sites(unit);
  for (Definition& definition : unit.definitions) sites.add_to(definition);
}

}  // namespace pleach::internal::stratego::core

#include "stratego/core/choice_sites.hpp"

#include <algorithm>
#include <optional>
#include <set>

namespace pleach::internal::stratego::core {
namespace {

using trace::Role;

/// What a strategy may try on the very term that it is given, before it has done anything else.
struct Openings {
  std::set<trace::SiteId> attempts;
  std::set<DefinitionId> parameters;
};

class ChoiceSites {
 public:
  explicit ChoiceSites(Unit& unit) : unit_(unit), openings_(unit.definitions.size()) {}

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

  /// A call of one of the `repeated` parameters is a round.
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

  /// The last alternative needs no site, since its failure is that of the choice. So it can still be a tail call.
  void add_to_choice(Strategy& choice) {
    const auto rivals = std::make_shared<std::map<trace::SiteId, std::uint32_t>>();
    for (std::uint32_t index = 0; index < choice.parts.size() / 2; ++index) {
      Strategy& guard = choice.parts[std::size_t{2} * index];
      Openings openings;
      gather(guard, openings);
      for (const trace::SiteId attempt : openings.attempts) (*rivals)[attempt] = index;
      if (&guard == &choice.parts.end()[-2]) break;
      // The test of an `if` takes no term from the other branch.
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

  void gather(const Strategy& strategy, Openings& into) {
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

  void gather_call(DefinitionId callee, std::span<const DefinitionId> passed, Openings& into) {
    const std::vector<DefinitionId>& own = unit_.definitions[callee].parameters;
    const Openings& openings = openings_of(callee);
    into.attempts.insert(openings.attempts.begin(), openings.attempts.end());
    for (const DefinitionId parameter : openings.parameters) {
      const auto position = static_cast<std::size_t>(std::ranges::find(own, parameter) - own.begin());
      if (position == own.size()) {
        into.parameters.insert(parameter);
      } else if (position < passed.size()) {
        gather_call(passed[position], {}, into);
      }
    }
  }

  /// A recursive call adds nothing, as the entry is empty until the definition is done.
  const Openings& openings_of(DefinitionId id) {
    if (!openings_[id]) {
      openings_[id].emplace();
      Openings found;
      if (unit_.definitions[id].kind == Definition::Kind::parameter) found.parameters.insert(id);
      gather(unit_.definitions[id].body, found);
      *openings_[id] = std::move(found);
    }
    return *openings_[id];
  }

  Unit& unit_;
  std::vector<std::optional<Openings>> openings_;  // By definition.
};

}  // namespace

void add_choice_sites(Unit& unit) {
  if (unit.detail != trace::Detail::places) return;
  ChoiceSites sites(unit);
  for (Definition& definition : unit.definitions) sites.add_to(definition);
}

}  // namespace pleach::internal::stratego::core

// How a strategy uses each of its strategy parameters, worked out from its clauses on demand.
#pragma once

#include <optional>

#include "stratego/names/names.hpp"

namespace pleach::internal::stratego::names {

class Parameters {
 public:
  explicit Parameters(Names& names) : names_(names) {}

  /// The arguments with which `strategy` calls the parameter at `position`. Nothing if it never does.
  [[nodiscard]] std::optional<Arity> arity(Strategy& strategy, std::size_t position);

  /// Whether one call of `strategy` may call that parameter again after it has succeeded, as `map` does and `try` and
  /// `oncetd` do not.
  [[nodiscard]] bool is_repeated(Strategy& strategy, std::size_t position) { return calls(strategy, position) > 1; }

 private:
  using Key = std::pair<const Strategy*, std::size_t>;

  /// Returns each clause of `strategy`, with what the parameter is called there.
  std::vector<std::pair<const Node*, const Strategy*>> clauses(Strategy& strategy, std::size_t position);
  std::optional<Arity> arity_in(const Node& node, const Strategy& parameter);
  unsigned calls(Strategy& strategy, std::size_t position);
  unsigned calls_in(const Node& node, const Strategy& parameter);

  Names& names_;
  std::map<Key, std::optional<Arity>> arities_;
  std::map<Key, unsigned> calls_;  // The most successful calls on any path: 0, 1, or 2 for several.
};

}  // namespace pleach::internal::stratego::names

// Traversals of whole terms, each defined by its equation.
#pragma once

#include <utility>

#include "control.hpp"
#include "level.hpp"
#include "loops.hpp"
#include "recursion.hpp"

namespace pleach {

/// Applies `s` to every subterm, parents first, entering its results. One failure fails the whole.
constexpr auto topdown(IsStrategy auto s) {
  return detail::traversal([](auto self, auto f) { return f >> all(self); }, std::move(s));
}

/// Applies `s` to every subterm, children first. One failure fails the whole.
constexpr auto bottomup(IsStrategy auto s) {
  return detail::traversal([](auto self, auto f) { return all(self) >> f; }, std::move(s));
}

/// Applies `s1` on the way down, and `s2` on the way up.
constexpr auto downup(IsStrategy auto s1, IsStrategy auto s2) {
  return detail::traversal([](auto self, auto f, auto g) { return f >> all(self) >> g; }, std::move(s1), std::move(s2));
}

constexpr auto downup(IsStrategy auto s) {
  return detail::traversal([](auto self, auto f) { return f >> all(self) >> f; }, std::move(s));
}

/// The `stop` that never stops. A `stop` takes the traversal, and gives a strategy to try in place of descending.
inline constexpr auto dontstop = [](const auto& /*traversal*/) { return fail; };

/// As `topdown`, not descending where `stop` succeeds.
constexpr auto topdownS(IsStrategy auto s, auto stop) {
  return detail::traversal([](auto self, auto f, auto halt) { return f >> ((*halt.strategy)(self) | all(self)); },
                           std::move(s), std::move(stop));
}

/// As `bottomup`, not descending where `stop` succeeds.
constexpr auto bottomupS(IsStrategy auto s, auto stop) {
  return detail::traversal([](auto self, auto f, auto halt) { return ((*halt.strategy)(self) | all(self)) >> f; },
                           std::move(s), std::move(stop));
}

/// As `downup`, not descending where `stop` succeeds.
constexpr auto downupS(IsStrategy auto s1, IsStrategy auto s2, auto stop) {
  return detail::traversal(
      [](auto self, auto f, auto g, auto halt) { return f >> ((*halt.strategy)(self) | all(self)) >> g; },
      std::move(s1), std::move(s2), std::move(stop));
}

constexpr auto downupS(IsStrategy auto s, auto stop) {
  return detail::traversal([](auto self, auto f, auto halt) { return f >> ((*halt.strategy)(self) | all(self)) >> f; },
                           std::move(s), std::move(stop));
}

/// Applies `s` wherever it succeeds, parents first, entering its results.
constexpr auto everywheretd(IsStrategy auto s) { return pleach::topdown(pleach::attempt(std::move(s))); }

constexpr auto everywhere(IsStrategy auto s) { return pleach::everywheretd(std::move(s)); }

/// Applies `s` wherever it succeeds, children first.
constexpr auto everywherebu(IsStrategy auto s) { return pleach::bottomup(pleach::attempt(std::move(s))); }

/// Applies `s` to all the children of a node before any of theirs. It leaves out the root.
constexpr auto breadthfirst(IsStrategy auto s) {
  return detail::traversal([](auto self, auto f) { return all(f) >> all(self); }, std::move(s));
}

/// Applies `s` once, at the first subterm from the top where it succeeds.
constexpr auto oncetd(IsStrategy auto s) {
  return detail::traversal([](auto self, auto f) { return f | one(self); }, std::move(s));
}

/// Applies `s` once, at the first subterm from the bottom where it succeeds.
constexpr auto oncebu(IsStrategy auto s) {
  return detail::traversal([](auto self, auto f) { return one(self) | f; }, std::move(s));
}

/// Applies `s` at the highest places where it succeeds, and fails if there is none.
constexpr auto sometd(IsStrategy auto s) {
  return detail::traversal([](auto self, auto f) { return f | some(self); }, std::move(s));
}

/// Applies `s` at the lowest places where it succeeds, and fails if there is none.
constexpr auto somebu(IsStrategy auto s) {
  return detail::traversal([](auto self, auto f) { return some(self) | f; }, std::move(s));
}

/// Applies `s` wherever it succeeds on the way down, and there again on the way up. It cannot fail.
constexpr auto somedownup(IsStrategy auto s) {
  return detail::traversal([](auto self, auto f) { return (f >> all(self) >> attempt(f)) | some(self) | attempt(f); },
                           std::move(s));
}

/// As `everywheretd`, failing if `s` succeeds nowhere.
constexpr auto manytd(IsStrategy auto s) {
  return detail::traversal([](auto self, auto f) { return (f >> all(attempt(self))) | some(self); }, std::move(s));
}

/// As `everywherebu`, failing if `s` succeeds nowhere.
constexpr auto manybu(IsStrategy auto s) {
  return detail::traversal([](auto self, auto f) { return (some(self) >> attempt(f)) | f; }, std::move(s));
}

/// Applies `s` at the highest places where it succeeds. It cannot fail.
constexpr auto alltd(IsStrategy auto s) {
  return detail::traversal([](auto self, auto f) { return f | all(self); }, std::move(s));
}

/// Applies `s` where descending fails. Descending succeeds at every leaf, so this changes nothing.
constexpr auto allbu(IsStrategy auto s) {
  return detail::traversal([](auto self, auto f) { return all(self) | f; }, std::move(s));
}

/// Descends until `s1` succeeds, and applies `s2` there and all the way back up.
constexpr auto alldownup2(IsStrategy auto s1, IsStrategy auto s2) {
  return detail::traversal([](auto self, auto f, auto g) { return (f | all(self)) >> g; }, std::move(s1),
                           std::move(s2));
}

/// Descends until `s1` succeeds, and applies `s2` to the nodes above.
constexpr auto alltdfold(IsStrategy auto s1, IsStrategy auto s2) {
  return detail::traversal([](auto self, auto f, auto g) { return f | (all(self) >> g); }, std::move(s1),
                           std::move(s2));
}

/// Applies `s` to the subterms that `is_leaf` accepts.
constexpr auto leaves(IsStrategy auto s, IsStrategy auto is_leaf) {
  return detail::traversal([](auto self, auto f, auto leaf) { return (leaf >> f) | all(self); }, std::move(s),
                           std::move(is_leaf));
}

/// The same, not descending where `skip(traversal)` succeeds.
constexpr auto leaves(IsStrategy auto s, IsStrategy auto is_leaf, auto skip) {
  return detail::traversal(
      [](auto self, auto f, auto leaf, auto past) { return (leaf >> f) | (*past.strategy)(self) | all(self); },
      std::move(s), std::move(is_leaf), std::move(skip));
}

/// Rewrites the leftmost outermost redex until there is none.
constexpr auto outermost(IsStrategy auto s) { return pleach::repeat(pleach::oncetd(std::move(s))); }

/// Rewrites the leftmost innermost redex until there is none, starting from the root each time.
constexpr auto innermost2(IsStrategy auto s) { return pleach::repeat(pleach::oncebu(std::move(s))); }

/// Rewrites all the innermost redexes, in rounds, until there is none.
constexpr auto reduce(IsStrategy auto s) { return pleach::repeat(pleach::somebu(std::move(s))); }

}  // namespace pleach

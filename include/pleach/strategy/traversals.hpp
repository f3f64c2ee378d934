// Traversals of whole terms. The lambda in each is its defining equation, in which `self` is the traversal.
#pragma once

#include <utility>

#include "control.hpp"
#include "level.hpp"
#include "loops.hpp"
#include "recursion.hpp"

namespace pleach {

/// Applies `s` to every subterm, parents first, and descends into each result. Fails if `s` fails anywhere.
constexpr auto topdown(IsStrategy auto s) {
  return detail::traversal([](auto self, auto f) { return f >> all(self); }, std::move(s));
}

/// Applies `s` to every subterm, children first. Fails if `s` fails anywhere.
constexpr auto bottomup(IsStrategy auto s) {
  return detail::traversal([](auto self, auto f) { return all(self) >> f; }, std::move(s));
}

/// Applies `s1` to every subterm on the way down, and `s2` on the way up. Fails if either fails anywhere.
constexpr auto downup(IsStrategy auto s1, IsStrategy auto s2) {
  return detail::traversal([](auto self, auto f, auto g) { return f >> all(self) >> g; }, std::move(s1), std::move(s2));
}

/// `downup(s, s)`.
constexpr auto downup(IsStrategy auto s) {
  return detail::traversal([](auto self, auto f) { return f >> all(self) >> f; }, std::move(s));
}

/// A `stop` argument for `topdownS` and its relatives that never stops the descent. In general, `stop` is a function
/// that takes the traversal and returns a strategy. Where that strategy succeeds, its result is used instead of
/// descending.
inline constexpr auto dontstop = [](const auto& /*traversal*/) { return fail; };

/// Like `topdown`, but does not descend where `stop(traversal)` succeeds.
constexpr auto topdownS(IsStrategy auto s, auto stop) {
  return detail::traversal([](auto self, auto f, auto halt) { return f >> ((*halt.strategy)(self) | all(self)); },
                           std::move(s), std::move(stop));
}

/// Like `bottomup`, but does not descend where `stop(traversal)` succeeds.
constexpr auto bottomupS(IsStrategy auto s, auto stop) {
  return detail::traversal([](auto self, auto f, auto halt) { return ((*halt.strategy)(self) | all(self)) >> f; },
                           std::move(s), std::move(stop));
}

/// Like `downup`, but does not descend where `stop(traversal)` succeeds.
constexpr auto downupS(IsStrategy auto s1, IsStrategy auto s2, auto stop) {
  return detail::traversal(
      [](auto self, auto f, auto g, auto halt) { return f >> ((*halt.strategy)(self) | all(self)) >> g; },
      std::move(s1), std::move(s2), std::move(stop));
}

/// `downupS(s, s, stop)`.
constexpr auto downupS(IsStrategy auto s, auto stop) {
  return detail::traversal([](auto self, auto f, auto halt) { return f >> ((*halt.strategy)(self) | all(self)) >> f; },
                           std::move(s), std::move(stop));
}

/// Applies `s` wherever it succeeds, parents first, and descends into each result. It never fails.
constexpr auto everywheretd(IsStrategy auto s) { return pleach::topdown(pleach::attempt(std::move(s))); }

/// Another name for `everywheretd`.
constexpr auto everywhere(IsStrategy auto s) { return pleach::everywheretd(std::move(s)); }

/// Applies `s` wherever it succeeds, children first. It never fails.
constexpr auto everywherebu(IsStrategy auto s) { return pleach::bottomup(pleach::attempt(std::move(s))); }

/// Applies `s` to all the children of a node before descending into them. It skips the root. Fails if `s` fails
/// anywhere.
constexpr auto breadthfirst(IsStrategy auto s) {
  return detail::traversal([](auto self, auto f) { return all(f) >> all(self); }, std::move(s));
}

/// Applies `s` to the first subterm in preorder on which it succeeds. Fails if there is none.
constexpr auto oncetd(IsStrategy auto s) {
  return detail::traversal([](auto self, auto f) { return f | one(self); }, std::move(s));
}

/// Applies `s` to the first subterm in postorder on which it succeeds. Fails if there is none.
constexpr auto oncebu(IsStrategy auto s) {
  return detail::traversal([](auto self, auto f) { return one(self) | f; }, std::move(s));
}

/// Applies `s` to the outermost subterms on which it succeeds. Fails if there is none.
constexpr auto sometd(IsStrategy auto s) {
  return detail::traversal([](auto self, auto f) { return f | some(self); }, std::move(s));
}

/// Applies `s` to the innermost subterms on which it succeeds. Fails if there is none.
constexpr auto somebu(IsStrategy auto s) {
  return detail::traversal([](auto self, auto f) { return some(self) | f; }, std::move(s));
}

/// Applies `s` wherever it succeeds on the way down, and tries it again at those subterms on the way up. It never
/// fails.
constexpr auto somedownup(IsStrategy auto s) {
  return detail::traversal([](auto self, auto f) { return (f >> all(self) >> attempt(f)) | some(self) | attempt(f); },
                           std::move(s));
}

/// Like `everywheretd`, but fails if `s` succeeds nowhere.
constexpr auto manytd(IsStrategy auto s) {
  return detail::traversal([](auto self, auto f) { return (f >> all(attempt(self))) | some(self); }, std::move(s));
}

/// Like `everywherebu`, but fails if `s` succeeds nowhere.
constexpr auto manybu(IsStrategy auto s) {
  return detail::traversal([](auto self, auto f) { return (some(self) >> attempt(f)) | f; }, std::move(s));
}

/// Applies `s` to the outermost subterms on which it succeeds. It never fails.
constexpr auto alltd(IsStrategy auto s) {
  return detail::traversal([](auto self, auto f) { return f | all(self); }, std::move(s));
}

/// Traverses the children, and applies `s` only where that fails. Traversing the children always succeeds, so `allbu`
/// never fails and changes nothing. It exists because Kiama has it.
constexpr auto allbu(IsStrategy auto s) {
  return detail::traversal([](auto self, auto f) { return all(self) | f; }, std::move(s));
}

/// Descends until `s1` succeeds, and applies `s2` to that result and to every other visited subterm on the way up.
/// Fails if `s2` fails.
constexpr auto alldownup2(IsStrategy auto s1, IsStrategy auto s2) {
  return detail::traversal([](auto self, auto f, auto g) { return (f | all(self)) >> g; }, std::move(s1),
                           std::move(s2));
}

/// Descends until `s1` succeeds, and on the way up applies `s2` to each visited subterm on which `s1` failed. Fails if
/// `s2` fails.
constexpr auto alltdfold(IsStrategy auto s1, IsStrategy auto s2) {
  return detail::traversal([](auto self, auto f, auto g) { return f | (all(self) >> g); }, std::move(s1),
                           std::move(s2));
}

/// Applies `is_leaf >> s` to the outermost subterms on which that succeeds. It never fails.
constexpr auto leaves(IsStrategy auto s, IsStrategy auto is_leaf) {
  return detail::traversal([](auto self, auto f, auto leaf) { return (leaf >> f) | all(self); }, std::move(s),
                           std::move(is_leaf));
}

/// Like `leaves(s, is_leaf)`, but does not descend where `skip(traversal)` succeeds.
constexpr auto leaves(IsStrategy auto s, IsStrategy auto is_leaf, auto skip) {
  return detail::traversal(
      [](auto self, auto f, auto leaf, auto past) { return (leaf >> f) | (*past.strategy)(self) | all(self); },
      std::move(s), std::move(is_leaf), std::move(skip));
}

/// Rewrites the leftmost outermost redex of `s` until there is none. It never fails.
constexpr auto outermost(IsStrategy auto s) { return pleach::repeat(pleach::oncetd(std::move(s))); }

/// Rewrites the leftmost innermost redex of `s` until there is none, searching from the root each time. It never fails.
constexpr auto innermost2(IsStrategy auto s) { return pleach::repeat(pleach::oncebu(std::move(s))); }

/// Rewrites all the innermost redexes of `s` in each pass, until there is none. It never fails.
constexpr auto reduce(IsStrategy auto s) { return pleach::repeat(pleach::somebu(std::move(s))); }

}  // namespace pleach

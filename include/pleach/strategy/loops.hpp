// Repetition at one term. These are real loops, so they use constant stack space for any number of iterations.
#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>
#include <vector>

#include "control.hpp"

namespace pleach {
namespace detail {

/// Applies `strategy` to the term in `total`, or to `subject` if nothing has changed yet. On success, records the
/// result in `total` and returns true.
template <class T, class S>
bool try_to_advance(Result<T>& total, const S& strategy, const T& subject) {
  Result<T> next = strategy(total.value_or(subject));
  if (!next) return false;
  detail::advance(total, std::move(next), subject);
  return true;
}

template <class S>
struct Repeat {
  S strategy;

  template <class T>
  Result<T> operator()(const T& subject) const {
    Result<T> total = unchanged;
    while (detail::try_to_advance(total, strategy, subject)) {
    }
    return total;
  }
};

/// `repeat(s, last)`, which is the recursion `(s >> self) | last`, as a loop. If `last` fails, it backtracks to the
/// term of the previous iteration.
template <class S, class Last>
struct RepeatThen {
  S strategy;
  Last last;

  template <class T>
  Result<T> operator()(const T& subject) const {
    std::vector<Result<T>> terms;     // Each new term, in order.
    std::vector<std::size_t> rounds;  // For each successful iteration, the size of `terms` before it.
    const auto current = [&]() -> const T& { return terms.empty() ? subject : terms.back().value(); };
    while (Result<T> next = strategy(current())) {
      rounds.push_back(terms.size());
      if (next.changed()) terms.push_back(std::move(next));
    }
    for (;; rounds.pop_back()) {
      if (Result<T> result = last(current())) {
        Result<T> total = unchanged;
        if (!terms.empty()) detail::advance(total, std::move(terms.back()), subject);
        detail::advance(total, std::move(result), subject);
        return total;
      }
      if (rounds.empty()) return failed;
      if (terms.size() > rounds.back()) terms.pop_back();
    }
  }
};

template <class Stop, class S>
struct Until {
  Stop stop;
  S strategy;

  template <class T>
  Result<T> operator()(const T& subject) const {
    Result<T> total = unchanged;
    while (!detail::try_to_advance(total, stop, subject)) {
      if (!detail::try_to_advance(total, strategy, subject)) return failed;
    }
    return total;
  }
};

template <class F>
struct ForEachIndex {
  F strategy_for;
  int low;
  int high;

  template <class T>
  Result<T> operator()(const T& subject) const {
    Result<T> total = unchanged;
    for (long long i = low; i <= high; ++i) {
      if (!detail::try_to_advance(total, strategy_for(static_cast<int>(i)), subject)) return failed;
    }
    return total;
  }
};

template <class S>
struct SameEachTime {
  S strategy;
  const S& operator()(int /*index*/) const { return strategy; }
};

}  // namespace detail

/// Applies `s` repeatedly until it fails, and returns the last result. It never fails.
template <IsStrategy S>
constexpr auto repeat(S s) {
  return detail::Repeat<S>{std::move(s)};
}

/// Applies `s` until it fails, and then applies `last`. If `last` fails, it is tried on each earlier term, back to the
/// subject. Fails if `last` fails on all of them.
template <IsStrategy S, IsStrategy Last>
constexpr auto repeat(S s, Last last) {
  return detail::RepeatThen<S, Last>{std::move(s), std::move(last)};
}

/// Applies `s` exactly `times` times. Fails if any application fails.
template <IsStrategy S>
constexpr auto repeat(S s, int times) {
  return detail::ForEachIndex<detail::SameEachTime<S>>{{std::move(s)}, 1, times};
}

/// Like `repeat(s)`, but fails unless `s` succeeds at least once.
constexpr auto repeat1(IsStrategy auto s) {
  return detail::define([](auto body) { return body >> repeat(body); }, std::move(s));
}

/// Like `repeat(s, last)`, but fails unless `s` succeeds at least once.
constexpr auto repeat1(IsStrategy auto s, IsStrategy auto last) {
  return detail::define([](auto body, auto end) { return body >> repeat(body, end); }, std::move(s), std::move(last));
}

/// Repeats `condition >> s` until either fails, and returns the result of the last complete iteration. It never fails.
constexpr auto loop(IsStrategy auto condition, IsStrategy auto s) {
  return pleach::repeat(std::move(condition) >> std::move(s));
}

/// Applies `s` until `stop` succeeds, and returns the result of `stop`. Tries `stop` first. Fails if `s` fails.
template <IsStrategy Stop, IsStrategy S>
constexpr auto loopnot(Stop stop, S s) {
  return detail::Until<Stop, S>{std::move(stop), std::move(s)};
}

/// Like `loopnot`, but applies `s` once before the first test: `s >> loopnot(stop, s)`. Fails if `s` fails.
constexpr auto repeatuntil(IsStrategy auto s, IsStrategy auto stop) {
  return detail::define([](auto body, auto end) { return body >> loopnot(end, body); }, std::move(s), std::move(stop));
}

/// Like `loop`, but applies `s` once before the first test: `s >> loop(condition, s)`. Fails if that first `s` fails.
constexpr auto doloop(IsStrategy auto s, IsStrategy auto condition) {
  return detail::define([](auto body, auto go) { return body >> loop(go, body); }, std::move(s), std::move(condition));
}

/// Applies `start`, and then `s` until `stop` succeeds: `start >> loopnot(stop, s)`. Fails if `start` or `s` fails.
constexpr auto loopiter(IsStrategy auto start, IsStrategy auto stop, IsStrategy auto s) {
  return std::move(start) >> pleach::loopnot(std::move(stop), std::move(s));
}

/// Applies `strategy_for(i)` for each i from `low` to `high`, inclusive. Fails if any of them fails.
template <class F>
constexpr auto loopiter(F strategy_for, int low, int high) {
  return detail::ForEachIndex<F>{std::move(strategy_for), low, high};
}

}  // namespace pleach

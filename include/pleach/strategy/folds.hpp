// Queries on a term: collecting, counting and folding. Also the strategies that compare the two terms of a pair.
#pragma once

#include <cstddef>
#include <list>
#include <optional>
#include <set>
#include <type_traits>
#include <utility>
#include <vector>

#include "../detail/deep_stack.hpp"
#include "control.hpp"
#include "rewrite.hpp"
#include "rule.hpp"
#include "traversals.hpp"

namespace pleach {
namespace detail {

template <class R>
struct UnlessOptional {
  using type = R;
};
template <class R>
struct UnlessOptional<std::optional<R>> {
  using type = R;
};

/// The result type of `F`, without any std::optional around it. For a generic lambda, it is the result on an argument
/// of the root's type `T`.
template <class F, class T>
using Yield = typename UnlessOptional<
    Bare<std::invoke_result_t<const F&, const std::conditional_t<GenericRule<F>, T, Parameter<F>>&>>>::type;

/// Calls `function` on each subterm that holds its parameter type, in preorder, and passes each result to `sink`.
template <class F, class Sink>
struct Gatherer {
  const F& function;
  Sink sink;

  template <class T>
  void operator()(const T& term) {
    const auto found = [this](const auto& node) {
      if constexpr (auto value = function(node); is_a<decltype(value), std::optional>) {
        if (value) sink(std::move(*value));
      } else {
        sink(std::move(value));
      }
      return true;
    };
    detail::with_argument<F, bool>(term, found, false);
    if constexpr (!Leaf<T>) deep([&] { pleach::for_each_child(term, *this); });
  }
};

template <class F, class T, class Sink>
void gather(const F& function, const T& term, Sink sink) {
  static_assert(check_node_occurs<Parameter<F>, T>());
  Gatherer<F, Sink>{function, std::move(sink)}(term);
}

template <class R, class F, class T>
R paramorphism(const F& function, const T& term) {
  std::vector<R> below;
  deep([&] {
    pleach::for_each_child(term, [&](const auto& child) { below.push_back(paramorphism<R>(function, child)); });
  });
  return function(term, std::move(below));
}

/// Whether `part` is equal to a subterm of `whole`.
template <class Part, class Whole>
bool is_subterm(const Part& part, const Whole& whole) {
  return static_cast<bool>(pleach::oncetd(IsTerm<Part>{duplicate(part)})(whole));
}

/// A strategy that succeeds on a pair if `Test` holds for its two terms. `Test::yields`, if it exists, is the index of
/// the term that then replaces the pair, provided that the subject's type can hold that term.
template <class Test>
struct OnPair {
  template <class T>
  Result<T> operator()(const T& subject) const {
    return detail::with_node<Result<T>>(subject, OnNode<T, OnPair>{subject, *this});
  }

  template <std::size_t Case, class T, class Node>
  Result<T> at([[maybe_unused]] const T& subject, [[maybe_unused]] const Node& node) const {
    if constexpr (requires { requires std::tuple_size<Node>::value == 2; }) {
      if (!Test{}(std::get<0>(node), std::get<1>(node))) return failed;
      if constexpr (requires { requires may_become<T, Bare<std::tuple_element_t<Test::yields, Node>>>(); }) {
        return detail::replaced(subject, pleach::make<T>(duplicate(std::get<Test::yields>(node))));
      }
      return unchanged;
    } else {
      return failed;
    }
  }
};

struct AreEqual {
  template <class A, class B>
  bool operator()([[maybe_unused]] const A& a, [[maybe_unused]] const B& b) const {
    if constexpr (may_hold<B, A>()) {
      const A* held = detail::find_node<A>(b);
      return held != nullptr && equal_terms(a, *held);
    } else if constexpr (may_hold<A, B>()) {
      return (*this)(b, a);
    } else {
      return false;
    }
  }
};

template <bool Proper, bool Swapped>
struct IsWithin {
  static constexpr std::size_t yields = Swapped ? 0 : 1;

  template <class A, class B>
  bool operator()(const A& a, const B& b) const {
    if (Proper && AreEqual{}(a, b)) return false;
    if constexpr (Swapped) {
      return detail::is_subterm(b, a);
    } else {
      return detail::is_subterm(a, b);
    }
  }
};

}  // namespace detail

/// `collect(f)(term)` calls `f` on each subterm that holds its parameter type, in preorder, and returns the results in
/// a `Container`. If `f` returns a std::optional, each nullopt is omitted.
template <template <class...> class Container = std::vector, class F>
constexpr auto collect(F function) {
  return [function = std::move(function)]<class T>(const T& term) {
    Container<detail::Yield<F, T>> found;
    detail::gather(function, term, [&](auto value) { detail::append(found, std::move(value)); });
    return found;
  };
}

/// Like `collect`, but returns a std::list.
constexpr auto collectl(auto function) { return pleach::collect<std::list>(std::move(function)); }

/// Like `collect`, but returns a std::set.
constexpr auto collects(auto function) { return pleach::collect<std::set>(std::move(function)); }

/// Like `collect`, for a function that returns containers. Returns their concatenation.
template <class F>
constexpr auto collectall(F function) {
  return [function = std::move(function)]<class T>(const T& term) {
    detail::Yield<F, T> found;
    detail::gather(function, term, [&](auto values) {
      for (auto&& value : values) detail::append(found, std::move(value));
    });
    return found;
  };
}

/// `everything(start, combine, f)(term)` folds the values of `collect(f)(term)` from the left, beginning with `start`.
template <class R, class Combine, class F>
constexpr auto everything(R start, Combine combine, F function) {
  return [start = std::move(start), combine = std::move(combine), function = std::move(function)](const auto& term) {
    R total = start;
    detail::gather(function, term, [&](auto value) { total = combine(std::move(total), std::move(value)); });
    return total;
  };
}

/// `count(f)(term)` returns the sum of the results of `f` on the subterms that hold its parameter type.
template <class F>
constexpr auto count(F function) {
  return [function = std::move(function)]<class T>(const T& term) {
    decltype(+std::declval<detail::Yield<F, T>>()) total{};
    detail::gather(function, term, [&](auto value) { total += value; });
    return total;
  };
}

/// `para<R>(f)(term)` folds a term from the leaves up. It calls `f(subterm, results)` on every subterm, where `results`
/// is a std::vector<R> of the results for its children, and returns the result for the root.
template <class R, class F>
constexpr auto para(F function) {
  return [function = std::move(function)](const auto& term) { return detail::paramorphism<R>(function, term); };
}

/// Succeeds if the subject has no children, and fails otherwise.
inline constexpr auto isleaf = all(fail);

/// Succeeds if the subject has at least one child, and fails otherwise.
inline constexpr auto isinnernode = one(id);

/// Succeeds on a pair of structurally equal terms, and fails on anything else. `equal` is another name for it.
inline constexpr detail::OnPair<detail::AreEqual> eq;
inline constexpr detail::OnPair<detail::AreEqual> equal;

/// On a pair (x, y), `issubterm` succeeds if x occurs in y, and `issuperterm` if y occurs in x. The proper forms also
/// require that x and y differ. All four fail otherwise. On success the result is the larger term if the subject's type
/// can hold it, as a variant with a pair among its cases may; a plain std::pair is left unchanged.
inline constexpr detail::OnPair<detail::IsWithin<false, false>> issubterm;
inline constexpr detail::OnPair<detail::IsWithin<true, false>> ispropersubterm;
inline constexpr detail::OnPair<detail::IsWithin<false, true>> issuperterm;
inline constexpr detail::OnPair<detail::IsWithin<true, true>> ispropersuperterm;

}  // namespace pleach

// Sequence, choice, and the other ways to combine strategies at one term.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "level.hpp"
#include "result.hpp"
#include "rule.hpp"

namespace pleach {
namespace detail {

template <class Outcome>
struct Always {
  template <class T>
  Result<T> operator()(const T& /*subject*/) const noexcept {
    return Outcome{};
  }
};

/// A strategy that lives elsewhere.
template <class S>
struct Borrowed {
  const S* strategy;

  template <class T>
  PLEACH_DETAIL_INLINE Result<T> operator()(const T& subject) const {
    return (*strategy)(subject);
  }
  template <class T, class Node>
  Result<T> at_node(const Node& node) const {
    return strategy->template at_node<T>(node);
  }
};

/// Makes `total` the outcome on `subject` of what it records so far, followed by the success `next`.
template <class T>
void advance(Result<T>& total, Result<T>&& next, [[maybe_unused]] const T& subject) {
  if (!next.changed()) return;
  total = std::move(next);
  if constexpr (Handle<T> || Atom<T>) {
    if (Same{}(total.value(), subject)) total = unchanged;
  }
}

template <class T>
[[gnu::noinline]] void compose(Result<T>& first, Result<T>& second, const T& subject) {
  if (!second) return;
  detail::advance(first, std::move(second), subject);
  second = std::move(first);
}

/// Applies `strategy` to what the success `first` made of `subject`.
template <class T, class S>
PLEACH_DETAIL_INLINE Result<T> and_then(Result<T>& first, const S& strategy, const T& subject) {
  Result<T> second = strategy(first.value_or(subject));
  if (first.changed()) detail::compose(first, second, subject);
  return second;
}

/// `all(s) >> rules`, for the nodes that `rules` may rewrite. A rebuilt node is offered to them before it is wrapped,
/// so one that they replace is never allocated: this is what a hand-written bottom-up pass does.
template <class T, class S, class Rules>
struct LevelThenRules {
  Level<T, AllStep<S>> level;
  const Rules& rules;
  bool& rules_ran;

  template <std::size_t Case, class Node>
  PLEACH_DETAIL_INLINE Result<T> operator()(Index<Case> place, const Node& node) const {
    if constexpr (!is_leaf_in<Target<T>, Node>() && Product<Node> && has_rule_for<Rules, Node>) {
      const auto finish = [&node, &rules = rules, &ran = rules_ran](const T& subject, const auto& fields,
                                                                    auto& results) {
        return rebuild_and_apply<Case>(subject, node, fields, results, rules, ran);
      };
      return detail::step_over_fields(level.subject, level.step, detail::fields_of(node), finish);
    } else {
      return level(place, node);
    }
  }

  template <std::size_t Case, class Node>
  [[gnu::noinline]] static Result<T> rebuild_and_apply(const T& subject, const Node& node, const FieldsOf<Node>& fields,
                                                       Results<FieldsOf<Node>>& results, const Rules& rules,
                                                       bool& ran) {
    if (Listener::any()) return detail::rebuild<T, Case, Node>(subject, std::addressof(node), fields, results);
    ran = true;
    Result<Node> fresh = detail::rebuild_node<BaseOf<T>>(node, fields, results);
    Result<T> result = rules.template at_node<T>(std::as_const(fresh).value());
    if (result && !result.changed()) result = detail::rewrap<Case>(subject, fresh.take());
    return result;
  }
};

template <class P, class Q>
struct Sequential {
  P first;
  Q second;

  template <class T>
  PLEACH_DETAIL_INLINE Result<T> operator()(const T& subject) const {
    if constexpr (is_a<P, All> && Pointer<T> && !ExtendsVariant<Target<T>> && sees_only_nodes<Q>) {
      bool second_ran = false;
      using Fused = LevelThenRules<T, decltype(first.strategy), Q>;
      auto result = detail::with_node<Result<T>>(subject, Fused{{subject, {first.strategy}}, second, second_ran});
      if (second_ran || !result) return result;
      return detail::and_then(result, second, subject);
    } else {
      Result<T> result = first(subject);
      if (!result) return failed;
      return detail::and_then(result, second, subject);
    }
  }
};

template <class P, class Q>
struct Choice {
  P first;
  Q second;

  template <class T>
  Result<T> operator()(const T& subject) const {
    Result<T> result = first(subject);
    if (!result) result = second(subject);
    return result;
  }
  template <class T, class Node>
  Result<T> at_node(const Node& node) const {
    Result<T> result = first.template at_node<T>(node);
    if (!result) result = second.template at_node<T>(node);
    return result;
  }
};

template <class S>
struct Attempt {
  S strategy;

  template <class T>
  PLEACH_DETAIL_INLINE Result<T> operator()(const T& subject) const {
    Result<T> result = strategy(subject);
    if (!result) result = unchanged;
    return result;
  }
  template <class T, class Node>
  Result<T> at_node(const Node& node) const {
    Result<T> result = strategy.template at_node<T>(node);
    if (!result) result = unchanged;
    return result;
  }
};

template <class S>
inline constexpr bool sees_only_nodes<Borrowed<S>> = sees_only_nodes<S>;
template <class S>
inline constexpr bool sees_only_nodes<Attempt<S>> = sees_only_nodes<S>;
template <class P, class Q>
inline constexpr bool sees_only_nodes<Choice<P, Q>> = (sees_only_nodes<P> && sees_only_nodes<Q>);
template <class S, class Node>
inline constexpr bool has_rule_for<Borrowed<S>, Node> = has_rule_for<S, Node>;
template <class S, class Node>
inline constexpr bool has_rule_for<Attempt<S>, Node> = has_rule_for<S, Node>;
template <class P, class Q, class Node>
inline constexpr bool has_rule_for<Choice<P, Q>, Node> = has_rule_for<P, Node> || has_rule_for<Q, Node>;

template <class P, class Q, class R>
struct Conditional {
  P condition;
  Q then;
  R otherwise;

  template <class T>
  Result<T> operator()(const T& subject) const {
    Result<T> result = condition(subject);
    if (!result) return otherwise(subject);
    return detail::and_then(result, then, subject);
  }
};

template <class S>
struct Where {
  S strategy;

  template <class T>
  Result<T> operator()(const T& subject) const {
    return strategy(subject) ? Result<T>(unchanged) : Result<T>(failed);
  }
};

/// A combinator that uses its arguments more than once. `Definition` is a lambda that gets them borrowed, so that none
/// is copied, and one with state has one state.
template <class Definition, class... S>
struct Defined {
  PackOf<S...> arguments;

  template <class T>
  Result<T> operator()(const T& subject) const {
    return body()(subject);
  }

  [[nodiscard]] auto body() const {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return Definition{}(Borrowed<S>{&detail::slot<I>(arguments)}...);
    }
    (std::index_sequence_for<S...>{});
  }
};

template <class Definition, class... S>
constexpr auto define(Definition /*definition*/, S... arguments) {
  return Defined<Definition, S...>{{{std::move(arguments)}...}};
}

/// Applies `p`, and then `q` to its result.
template <IsStrategy P, IsStrategy Q>
constexpr auto operator>>(P p, Q q) {
  return Sequential<P, Q>{std::move(p), std::move(q)};
}

/// Applies `p`, or `q` if that fails.
template <IsStrategy P, IsStrategy Q>
constexpr auto operator|(P p, Q q) {
  return Choice<P, Q>{std::move(p), std::move(q)};
}

/// Write `p | q`: a + would bind more tightly than >>.
template <IsStrategy P, IsStrategy Q>
void operator+(P p, Q q) = delete;

}  // namespace detail

using detail::operator>>;  // NOLINT(misc-unused-using-decls)
using detail::operator|;   // NOLINT(misc-unused-using-decls)
using detail::operator+;   // NOLINT(misc-unused-using-decls)

inline constexpr detail::Always<Unchanged> id;
inline constexpr detail::Always<Failed> fail;

/// Applies `q` to the result of `p`, or `r` to the subject if `p` fails.
template <IsStrategy P, IsStrategy Q, IsStrategy R>
constexpr auto cond(P p, Q q, R r) {
  return detail::Conditional<P, Q, R>{std::move(p), std::move(q), std::move(r)};
}

/// `s | id`
template <IsStrategy S>
constexpr auto attempt(S s) {
  return detail::Attempt<S>{std::move(s)};
}

/// Succeeds if `s` does, and keeps the subject.
template <IsStrategy S>
constexpr auto where(S s) {
  return detail::Where<S>{std::move(s)};
}

constexpr auto test(IsStrategy auto s) { return pleach::where(std::move(s)); }

/// Succeeds if `s` fails.
constexpr auto not_(IsStrategy auto s) { return pleach::cond(pleach::where(std::move(s)), fail, id); }

/// Tests both, whatever the first says, and succeeds if both do.
constexpr auto and_(IsStrategy auto s1, IsStrategy auto s2) {
  return detail::define([](auto a, auto b) { return cond(where(a), where(b), where(b) >> fail); }, std::move(s1),
                        std::move(s2));
}

/// Tests both, whatever the first says, and succeeds if either does.
constexpr auto or_(IsStrategy auto s1, IsStrategy auto s2) {
  return detail::define([](auto a, auto b) { return cond(where(a), attempt(where(b)), where(b)); }, std::move(s1),
                        std::move(s2));
}

/// Applies `s1` and then `s2`, and succeeds if either does.
constexpr auto ior(IsStrategy auto s1, IsStrategy auto s2) {
  return detail::define([](auto a, auto b) { return cond(a, attempt(b), b); }, std::move(s1), std::move(s2));
}

/// Applies `s`. If that fails, runs `undo` and still fails.
constexpr auto restore(IsStrategy auto s, IsStrategy auto undo) { return std::move(s) | (std::move(undo) >> fail); }

/// Applies `s`, and then `undo` whether or not that failed.
constexpr auto restorealways(IsStrategy auto s, IsStrategy auto undo) {
  return detail::define([](auto a, auto b) { return cond(a, b, b >> fail); }, std::move(s), std::move(undo));
}

/// As `restorealways`, keeping the result of `s`.
constexpr auto lastly(IsStrategy auto s, IsStrategy auto last) {
  return pleach::restorealways(std::move(s), pleach::where(std::move(last)));
}

/// As `query`, succeeding even where it does not match.
constexpr auto queryf(auto function) { return pleach::attempt(pleach::query(std::move(function))); }

/// The first of several rules that succeeds.
constexpr auto rule(auto first, auto second, auto... rest) {
  return ((pleach::rule(std::move(first)) | pleach::rule(std::move(second))) | ... | pleach::rule(std::move(rest)));
}

// Kiama's other ways to lift a function. A lambda's types already tell `rule` which is meant.
constexpr auto rulef(auto function) { return pleach::rule(std::move(function)); }
constexpr auto rulefs(auto function) { return pleach::rule(std::move(function)); }
constexpr auto strategy(auto function) { return pleach::rule(std::move(function)); }
constexpr auto strategyf(auto function) { return pleach::rule(std::move(function)); }

}  // namespace pleach

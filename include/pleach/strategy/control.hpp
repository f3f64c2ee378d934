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

/// A non-owning reference to a strategy.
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

/// Updates `total`, the accumulated result of several steps on `subject`, with the successful result `next`.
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

/// Continues after `first`, a successful result on `subject`: applies `strategy` to the new term, or to `subject` if it
/// was unchanged. Returns the result of both steps together.
template <class T, class S>
PLEACH_DETAIL_INLINE Result<T> and_then(Result<T>& first, const S& strategy, const T& subject) {
  Result<T> second = strategy(first.value_or(subject));
  if (first.changed()) detail::compose(first, second, subject);
  return second;
}

/// The fused form of `all(s) >> rules`. A rebuilt node is passed to the rules before it is put behind a pointer, so a
/// node that the rules replace is never allocated, just as in a hand-written bottom-up pass.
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
    if constexpr (is_a<P, All> && Pointer<T> && !ExtendsVariant<Target<T>> && sees_only_nodes<Q> &&
                  matches_only_cases<Q, T>) {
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

template <class S, class Test>
inline constexpr bool only_product_rules<Borrowed<S>, Test> = only_product_rules<S, Test>;
template <class S, class Test>
inline constexpr bool only_product_rules<Attempt<S>, Test> = only_product_rules<S, Test>;
template <class P, class Q, class Test>
inline constexpr bool only_product_rules<Choice<P, Q>, Test> = (only_product_rules<P, Test> &&
                                                                only_product_rules<Q, Test>);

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

/// A combinator that is defined in terms of others and uses an argument strategy more than once. The lambda
/// `Definition` receives references to the arguments, so that none is copied, and a stateful argument keeps a single
/// state.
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

/// Applies `p`, and then `q` to its result. Fails if either fails.
template <IsStrategy P, IsStrategy Q>
constexpr auto operator>>(P p, Q q) {
  return Sequential<P, Q>{std::move(p), std::move(q)};
}

/// Applies `p`. If that fails, applies `q` to the original subject.
template <IsStrategy P, IsStrategy Q>
constexpr auto operator|(P p, Q q) {
  return Choice<P, Q>{std::move(p), std::move(q)};
}

/// Kiama's `p + q` is written `p | q` here, because + would bind more tightly than >>.
template <IsStrategy P, IsStrategy Q>
void operator+(P p, Q q) = delete;

}  // namespace detail

using detail::operator>>;  // NOLINT(misc-unused-using-decls)
using detail::operator|;   // NOLINT(misc-unused-using-decls)
using detail::operator+;   // NOLINT(misc-unused-using-decls)

/// Succeeds, and leaves the subject unchanged.
inline constexpr detail::Always<detail::Unchanged> id;

/// Always fails.
inline constexpr detail::Always<detail::Failed> fail;

/// If `p` succeeds, applies `q` to its result; otherwise applies `r` to the subject. Fails if the chosen branch fails.
template <IsStrategy P, IsStrategy Q, IsStrategy R>
constexpr auto cond(P p, Q q, R r) {
  return detail::Conditional<P, Q, R>{std::move(p), std::move(q), std::move(r)};
}

/// Applies `s`, and leaves the subject unchanged if that fails: `s | id`. It never fails.
template <IsStrategy S>
constexpr auto attempt(S s) {
  return detail::Attempt<S>{std::move(s)};
}

/// Succeeds if `s` succeeds, but discards its result and leaves the subject unchanged.
template <IsStrategy S>
constexpr auto where(S s) {
  return detail::Where<S>{std::move(s)};
}

/// Another name for `where`.
constexpr auto test(IsStrategy auto s) { return pleach::where(std::move(s)); }

/// Succeeds, leaving the subject unchanged, if `s` fails. Fails if `s` succeeds.
constexpr auto not_(IsStrategy auto s) { return pleach::cond(pleach::where(std::move(s)), fail, id); }

/// Succeeds, leaving the subject unchanged, if both strategies succeed on it. It always runs both.
constexpr auto and_(IsStrategy auto s1, IsStrategy auto s2) {
  return detail::define([](auto a, auto b) { return cond(where(a), where(b), where(b) >> fail); }, std::move(s1),
                        std::move(s2));
}

/// Succeeds, leaving the subject unchanged, if either strategy succeeds on it. It always runs both.
constexpr auto or_(IsStrategy auto s1, IsStrategy auto s2) {
  return detail::define([](auto a, auto b) { return cond(where(a), attempt(where(b)), where(b)); }, std::move(s1),
                        std::move(s2));
}

/// Applies `s1`, and then `s2` to its result, or to the subject if `s1` failed. Fails only if both fail.
constexpr auto ior(IsStrategy auto s1, IsStrategy auto s2) {
  return detail::define([](auto a, auto b) { return cond(a, attempt(b), b); }, std::move(s1), std::move(s2));
}

/// Applies `s`. If that fails, runs `undo` for its side effects, and fails.
constexpr auto restore(IsStrategy auto s, IsStrategy auto undo) { return std::move(s) | (std::move(undo) >> fail); }

/// Applies `s`, and then `undo` to its result. If `s` fails, runs `undo` on the subject, and fails. Also fails if
/// `undo` does.
constexpr auto restorealways(IsStrategy auto s, IsStrategy auto undo) {
  return detail::define([](auto a, auto b) { return cond(a, b, b >> fail); }, std::move(s), std::move(undo));
}

/// Applies `s`, and then runs `last` even if `s` failed. The result is that of `s`. Fails if either fails.
constexpr auto lastly(IsStrategy auto s, IsStrategy auto last) {
  return pleach::restorealways(std::move(s), pleach::where(std::move(last)));
}

/// Like `query`, but also succeeds on a subject that does not hold the parameter type of `function`, so it never fails.
constexpr auto queryf(auto function) { return pleach::attempt(pleach::query(std::move(function))); }

/// Tries each function as a rule, in order, and uses the first that succeeds. Fails if none does.
constexpr auto rule(auto first, auto second, auto... rest) {
  return ((pleach::rule(std::move(first)) | pleach::rule(std::move(second))) | ... | pleach::rule(std::move(rest)));
}

// Kiama's other names for `rule`. Here the lambda's types determine the kind of rule, so they are all the same.
constexpr auto rulef(auto function) { return pleach::rule(std::move(function)); }
constexpr auto rulefs(auto function) { return pleach::rule(std::move(function)); }
constexpr auto strategy(auto function) { return pleach::rule(std::move(function)); }
constexpr auto strategyf(auto function) { return pleach::rule(std::move(function)); }

}  // namespace pleach

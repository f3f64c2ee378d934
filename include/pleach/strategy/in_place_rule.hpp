// The in-place implementations of rules, and of the other strategies that contain no strategy.
//
// A rule receives a reference to the node in the tree, even if its parameter is `Node&&`. The library moves nothing
// until the rule has returned a replacement, so a rule that fails leaves the tree intact at no cost.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <type_traits>
#include <utility>

#include "../shape/dispose.hpp"
#include "../shape/edit.hpp"
#include "debug.hpp"
#include "folds.hpp"
#include "in_place_traits.hpp"
#include "rule.hpp"

namespace pleach::detail {

template <class T>
constexpr void reject_const_target() {
  static_assert(never<T>,
                "pleach: this rule would change something constant: behind a pointer to const, a key, or a field "
                "that is returned by value. Make it mutable, or use rewrite.");
}

/// Whether a replacement `Node` is written into the variant that a `T` already holds. A new variant is made instead if
/// the old one is const, or if it may be shared and the pointer type can allocate.
template <class T, class Node>
concept OverwritesCase = HoldsMutable<T> && BecomesCase<T, Node> &&(!Handle<T> || !Allocates<T>);

/// Whether a replacement `Node` is assigned to the pointee of a `T`, because that pointer type cannot allocate.
template <class T, class Node>
concept OverwritesTarget = HoldsMutable<T> && Pointer<T> && !Allocates<T> && std::is_same_v<Target<T>, Node>;

[[noreturn, gnu::noinline]] inline void throw_null_replaced() {
  throw std::invalid_argument("pleach: a node cannot replace a null pointer that has no Rewritable::make");
}

/// Replaces `subject` with `node`, which must already have been moved or copied out of `subject`.
template <class T, class Node>
PLEACH_DETAIL_INLINE void replace(T& subject, Node node) {
  if constexpr (!OverwritesCase<T, Node> && !std::is_move_assignable_v<T>) {
    reject_const_target<T>();
  } else if constexpr (OverwritesCase<T, Node>) {
    constexpr std::size_t place = case_of<T, Node>;
    if (const auto* target = detail::find_node<Target<T>>(subject)) [[likely]] {
      auto held = pleach::make<Nth<place, Cases<T>>>(std::move(node));
      if (!IsShallow{}(*target)) detail::dismantle(*target);
      static_cast<VariantBase<Target<T>>&>(const_cast<Target<T>&>(*target)).template emplace<place>(std::move(held));
    } else if constexpr (Allocates<T>) {
      subject = pleach::make<T>(std::move(node));
    } else {
      throw_null_replaced();
    }
  } else if constexpr (OverwritesTarget<T, Node>) {
    const auto* target = detail::find_node<Node>(subject);
    if (target == nullptr) throw_null_replaced();
    if (!IsShallow{}(*target)) detail::dismantle(*target);
    const_cast<Node&>(*target) = std::move(node);
  } else {
    T fresh = detail::make_instead_of(std::as_const(subject), std::move(node));
    if (!IsShallow{}(subject)) detail::dismantle(subject);
    subject = std::move(fresh);
  }
}

/// Takes the value that a rule with parameter type `P` returned, and replaces `subject` if that value is a new term.
/// Returns whether the rule succeeded. This is the in-place counterpart of `outcome` in rule.hpp. `Edits` says whether
/// the rule had a mutable reference.
template <class P, bool Edits, class T, class R>
PLEACH_DETAIL_INLINE bool apply_outcome([[maybe_unused]] T& subject, [[maybe_unused]] R&& returned) {
  using Value = Bare<R>;
  constexpr bool is_term = std::is_same_v<Value, P>;
  if constexpr (!is_term && std::is_same_v<Value, bool>) {
    return returned;
  } else if constexpr (std::is_same_v<Value, Failed> || std::is_same_v<Value, Unchanged>) {
    return std::is_same_v<Value, Unchanged>;
  } else if constexpr (!is_term && is_a<Value, std::optional>) {
    return returned && detail::apply_outcome<P, Edits>(subject, *static_cast<R&&>(returned));
  } else if constexpr (is_a<Value, Result>) {
    if (!returned.changed()) return static_cast<bool>(returned);
    return detail::apply_outcome<Bare<decltype(returned.value())>, Edits>(subject, returned.take());
  } else if constexpr (IsStrategy<Value>) {
    return detail::apply_in_place(returned, subject);
  } else if constexpr (!may_become<std::remove_const_t<T>, Value>()) {
    static_assert(never<T, Value>, "pleach: this rule returns a type that cannot replace the node that it matches.");
    return false;
  } else if constexpr (std::is_lvalue_reference_v<R> || std::is_const_v<std::remove_reference_t<R>>) {
    static_assert(!Edits || Handle<Value> || Atom<Value>,
                  "pleach: returning this reference would copy a subtree. Return it with std::move, or return true to "
                  "keep the node.");
    detail::replace(subject, duplicate(returned));
    return true;
  } else {
    detail::replace(subject, static_cast<R&&>(returned));
    return true;
  }
}

/// Returns a number that becomes 0 when `value` is moved from: a pointer's address, or a container's or string's size.
template <class T>
PLEACH_DETAIL_INLINE std::uintptr_t contents_of([[maybe_unused]] const T& value) {
  if constexpr (Pointer<T>) {
    return reinterpret_cast<std::uintptr_t>(Rewritable<T>::get(value));
  } else if constexpr (requires {
                         requires Container<T> || Text<T>;
                         value.size();
                       }) {
    return value.size();
  } else {
    return 0;
  }
}

template <std::size_t... I, class... F>
PLEACH_DETAIL_INLINE auto contents_of_each([[maybe_unused]] const Pack<std::index_sequence<I...>, F...>& fields) {
  return PackOf<decltype(detail::contents_of(fields.Slot<I, F>::value))...>{
      {detail::contents_of(fields.Slot<I, F>::value)}...};
}

template <class Node>
PLEACH_DETAIL_INLINE auto contents_of_parts(const Node& node) {
  if constexpr (Product<Node>) {
    return detail::contents_of_each(detail::fields_of(node));
  } else {
    return detail::contents_of_each(detail::view_fields(node));
  }
}

/// Whether a rule moved a field out of its node. `before` and `after` hold the contents_of() each field, from before
/// and after the rule ran. If a rule writes nothing before it fails, the optimiser reduces this to false.
template <std::size_t... I, class... T>
PLEACH_DETAIL_INLINE bool was_moved_from([[maybe_unused]] const Pack<std::index_sequence<I...>, T...>& before,
                                         [[maybe_unused]] const Pack<std::index_sequence<I...>, T...>& after) {
  return ((slot<I>(before) != slot<I>(after) && slot<I>(after) == 0) || ...);
}

[[noreturn, gnu::noinline]] inline void throw_moved_then_failed() {
  throw std::logic_error(
      "pleach: a rule moved a child out of its node and then failed; move only when it will succeed");
}

/// How a rule's function takes its node: `Node`, `const Node&`, `Node&` or `Node&&`.
template <class F>
using DeclaredParameter = typename Nth<0, typename Signature<F>::Declared>::type;

/// A rule that takes `Node&` or `Node&&`.
template <class F>
concept EditingRule = !GenericRule<F> && std::is_reference_v<DeclaredParameter<F>> &&
                      !std::is_const_v<std::remove_reference_t<DeclaredParameter<F>>>;

/// A rule that can neither modify its node nor return a replacement.
template <class F>
concept TestingRule = !GenericRule<F> && !EditingRule<F> &&
                      (std::is_void_v<typename Signature<F>::Return> ||
                       (std::is_same_v<typename Signature<F>::Return, bool> && !std::is_same_v<Parameter<F>, bool>));

template <class F>
struct InPlace<Rule<F, false>> {
  template <class...>
  static constexpr Effects may = {.fails = true, .changes = !TestingRule<F>};

  template <class T>
  PLEACH_DETAIL_INLINE static bool apply([[maybe_unused]] const Rule<F, false>& rule, [[maybe_unused]] T& subject) {
    using Plain = std::remove_const_t<T>;
    if constexpr (GenericRule<F>) {
      if constexpr (std::is_invocable_v<const F&, T&>) return fire<Plain, true>(rule.function, subject, subject);
      return false;
    } else {
      const auto found = [&](const auto& node) { return apply_at(rule, subject, node); };
      return detail::with_argument<F, bool>(std::as_const(subject), found, false);
    }
  }

  template <class T, class Node>
  PLEACH_DETAIL_INLINE static bool apply_at([[maybe_unused]] const Rule<F, false>& rule, [[maybe_unused]] T& subject,
                                            [[maybe_unused]] const Node& found) {
    using P = Parameter<F>;
    if constexpr (!IsOrDerives<Node, P>) {
      return false;
    } else if constexpr (!EditingRule<F>) {
      return fire<P, false>(rule.function, subject, static_cast<const P&>(found));
    } else if constexpr (!may_edit<T, P>() || is_entry_for<T, P>) {
      reject_const_target<T>();
      return false;
    } else {
      P& node = const_cast<Node&>(found);
      const auto before = detail::contents_of_parts(node);
      if (fire<P, true>(rule.function, subject, static_cast<DeclaredParameter<F>>(node))) return true;
      if (detail::was_moved_from(before, detail::contents_of_parts(node))) throw_moved_then_failed();
      return false;
    }
  }

 private:
  template <class P, bool Edits, class T, class Node>
  PLEACH_DETAIL_INLINE static bool fire(const F& function, [[maybe_unused]] T& subject, Node&& node) {
    if constexpr (!std::is_invocable_v<const F&, Node>) {
      static_assert(never<F>,
                    "pleach: a rule must not be a mutable lambda, and must take a move-only node by reference.");
      return false;
    } else if constexpr (std::is_void_v<std::invoke_result_t<const F&, Node>>) {
      function(static_cast<Node&&>(node));
      return true;
    } else {
      return detail::apply_outcome<P, Edits>(subject, function(static_cast<Node&&>(node)));
    }
  }
};

template <class V>
struct InPlace<Build<V>> {
  template <class...>
  static constexpr Effects may = {.fails = true, .changes = true};

  template <class T>
  static bool apply([[maybe_unused]] const Build<V>& build, [[maybe_unused]] T& subject) {
    if constexpr (may_become<std::remove_const_t<T>, V>()) {
      if (build.value) detail::replace(subject, duplicate(*build.value));
      return build.value.has_value();
    } else {
      return false;
    }
  }
};

/// A strategy that never returns a new term runs in place through its ordinary implementation.
template <class S, bool Fails>
struct ReadOnly {
  template <class...>
  static constexpr Effects may = {.fails = Fails};

  template <class T>
  PLEACH_DETAIL_INLINE static bool apply(const S& strategy, T& subject) {
    return static_cast<bool>(strategy(std::as_const(subject)));
  }
};

template <class F>
struct InPlace<Rule<F, true>> : ReadOnly<Rule<F, true>, true> {};
template <class Outcome>
struct InPlace<Always<Outcome>> : ReadOnly<Always<Outcome>, std::is_same_v<Outcome, Failed>> {};
template <class V>
struct InPlace<IsTerm<V>> : ReadOnly<IsTerm<V>, true> {};
template <class Stream>
struct InPlace<Debug<Stream>> : ReadOnly<Debug<Stream>, false> {};
template <>
struct InPlace<OnPair<AreEqual>> : ReadOnly<OnPair<AreEqual>, true> {};

}  // namespace pleach::detail

// Innermost normalisation that avoids traversing normal subterms again.
//
// When a rule fires, every proper subterm of the redex is normal, and the result usually consists mostly of those
// subterms. So each shared pointer in the result is looked up in the top few levels of the redex, which needs no table.
// A subterm from deeper down is traversed once more, and some of its nodes are marked as normal, so that any later
// traversal stops within a few nodes.
#pragma once

#include <cstddef>
#include <utility>

#include "../shape/identity.hpp"
#include "control.hpp"
#include "recursion.hpp"

namespace pleach {
namespace detail {

/// Searches a redex for the shared node `sought`, by iterative deepening. It looks at most `max_depth` shared nodes
/// down, and gives up after `budget` terms.
struct NearbySearch {
  static constexpr int max_depth = 4;

  NodeId sought;
  int depth = 0;
  int budget = 128;
  bool found = false;

  template <class T>
  void operator()([[maybe_unused]] const T& term) {
    if constexpr (!Atom<T>) {
      if (found || --budget < 0) return;
      if constexpr (has_identity<T>) {
        if (depth == 1) {
          found = detail::typed_identity_of(term) == sought;
          return;
        }
      }
      depth -= has_identity<T>;
      pleach::for_each_child(term, *this);
      depth += has_identity<T>;
    }
  }

  template <class T>
  static bool is_below(const void* redex, NodeId id) {
    NearbySearch search{id};
    while (!search.found && ++search.depth <= max_depth) pleach::for_each_child(*static_cast<const T*>(redex), search);
    return search.found;
  }
};

template <class S>
class Normaliser;

/// A strategy that normalises a term whose children are already in normal form.
template <class S>
struct AtRoot {
  const Normaliser<S>& normaliser;
  const S& strategy;

  template <class T>
  PLEACH_DETAIL_INLINE Result<T> operator()(const T& subject) const {
    while (Result<T> reduct = strategy(subject)) {
      if (reduct.changed()) return normaliser.normal_form(subject, reduct);
    }
    return unchanged;
  }
  template <class T, class Node>
  Result<T> at_node(const Node& node) const {
    while (Result<T> reduct = strategy.template at_node<T>(node)) {
      if (reduct.changed()) return normaliser.normal_form(node, reduct);
    }
    return unchanged;
  }
};

template <class S, class Test>
inline constexpr bool only_product_rules<AtRoot<S>, Test> = only_product_rules<S, Test>;

template <class S>
class Normaliser {
 public:
  struct Marks {
    NodeMap<bool> normal;
    std::size_t walked = 0;  // How many shared nodes were traversed again and are not yet below a node in `normal`.
  };

  Normaliser(const S& strategy, Marks& marks) : strategy_(strategy), marks_(marks) {}

  template <class T>
  PLEACH_DETAIL_INLINE Result<T> operator()(const T& subject) const {
    return detail::recur<Attempt<S>, Normaliser>(*this, subject);
  }

  template <class T>
  Result<T> enter(const T& subject) const {
    if (needs_more_stack()) return detail::enter_with_more_stack<Result<T>>(*this, subject);
    if constexpr (has_identity<T>) {
      if (redex_ != nullptr) return normalise_in_result(subject);
    }
    return normalise(subject);
  }

  /// Normalises `term`, the result of rewriting `redex`. Successive steps at the root run in a loop, and use no stack.
  template <class Redex, class T>
  [[gnu::noinline]] Result<T> normal_form(const Redex& redex, Result<T>& term) const {
    for (bool is_normal = normalise_children(redex, term); !is_normal;) {
      Result<T> reduct = strategy_(std::as_const(term).value());
      if (!reduct) break;
      if (!reduct.changed()) continue;
      is_normal = normalise_children(std::as_const(term).value(), reduct);
      term = std::move(reduct);
    }
    return std::move(term);
  }

 private:
  static constexpr std::size_t handles_per_mark = 16;

  template <class T>
  PLEACH_DETAIL_INLINE Result<T> normalise(const T& subject) const {
    return (pleach::all(Borrowed<Normaliser>{this}) >> AtRoot<S>{*this, strategy_})(subject);
  }

  /// Normalises the children of `reduct`. Returns true if all of `reduct` is known to be normal already.
  template <class Redex, class T>
  bool normalise_children(const Redex& redex, Result<T>& reduct) const {
    if (detail::is_no_op_on_case<Attempt<S>, Normaliser>(std::as_const(reduct).value(), Cases<T>{})) return true;
    Normaliser below = *this;
    below.redex_ = std::addressof(redex);
    below.is_below_ = NearbySearch::is_below<Redex>;
    if (below.is_known(reduct.value())) return true;
    Result<T> inside = pleach::all(Borrowed<Normaliser>{&below})(std::as_const(reduct).value());
    if (inside.changed()) reduct = std::move(inside);
    return false;
  }

  template <class T>
  [[gnu::noinline]] Result<T> normalise_in_result(const T& subject) const {
    if (is_known(subject)) return unchanged;
    const std::size_t before = marks_.walked++;
    Result<T> result = normalise(subject);
    if (marks_.walked - before >= handles_per_mark) {
      const T& normal = result.value_or(subject);
      marks_.normal.insert(detail::typed_identity_of(normal), detail::watch(normal), true);
      marks_.walked = before;
    }
    return result;
  }

  template <class T>
  bool is_known([[maybe_unused]] const T& term) const {
    if constexpr (has_identity<T>) {
      const NodeId id = detail::typed_identity_of(term);
      if (!marks_.normal.empty() && marks_.normal.find(id) != nullptr) return true;
      if constexpr (SharedPointer<T>) {
        if (term.use_count() == 1) return false;  // Only the rule's result owns `term`, so it is not part of the redex.
      }
      return is_below_(redex_, id);
    } else {
      return false;
    }
  }

  const S& strategy_;
  Marks& marks_;
  const void* redex_ = nullptr;  // The innermost redex whose result is being normalised.
  bool (*is_below_)(const void*, NodeId) = nullptr;
};

template <class S>
struct Innermost {
  S strategy;

  template <class T>
  Result<T> operator()(const T& subject) const {
    typename Normaliser<S>::Marks marks;
    return Normaliser<S>(strategy, marks)(subject);
  }

  template <class Self>
  [[nodiscard]] auto unfold(Self self) const {
    return pleach::all(self) >> pleach::attempt(Borrowed<S>{&strategy} >> self);
  }
};

}  // namespace detail

/// Rewrites with `s`, children before parents, until `s` fails on every subterm. It never fails. Normal forms are not
/// tried again, so whether `s` succeeds must depend only on the term.
template <IsStrategy S>
constexpr auto innermost(S s) {
  return detail::Innermost<S>{std::move(s)};
}

}  // namespace pleach

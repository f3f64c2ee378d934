// Innermost normalisation that does not walk normal subterms again.
//
// When a rule fires, all below the redex is normal, and its result is mostly made of those subterms. So a shared handle
// in the result is looked for in the top levels of the redex, which needs no table. One from further down is walked
// once more, and leaves marks that stop any later walk within a few nodes.
#pragma once

#include <cstddef>
#include <utility>

#include "../shape/identity.hpp"
#include "control.hpp"
#include "recursion.hpp"

namespace pleach {
namespace detail {

/// Looks for a handle at exactly `depth` handles down, among a bounded number of terms.
struct NearbySearch {
  static constexpr int max_depth = 4;

  NodeId sought;
  int depth = 0;
  int budget = 128;
  bool found = false;

  template <class T>
  void operator()([[maybe_unused]] const T& term) {
    if constexpr (!Leaf<T>) {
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
class Normaliser {
 public:
  struct Marks {
    NodeMap<bool> normal;
    std::size_t walked = 0;  // Handles walked that no mark covers.
  };

  Normaliser(const S& strategy, Marks& marks) : strategy_(strategy), marks_(marks) {}

  template <class T>
  Result<T> operator()(const T& subject) const {
    if constexpr (!Leaf<T>) {
      if (needs_more_stack()) [[unlikely]] {
        return detail::apply_with_more_stack(*this, subject);
      }
    }
    if constexpr (has_identity<T>) {
      if (redex_ != nullptr) return normalise_in_result(subject);
    }
    return normalise(subject);
  }

 private:
  static constexpr std::size_t handles_per_mark = 16;

  template <class T>
  Result<T> normalise(const T& subject) const {
    Result<T> total = detail::step_over(subject, AllStep<Normaliser>{*this});
    Result<T> reduct = strategy_(total.value_or(subject));
    if (reduct) go_on(total, reduct, subject);
    return total;
  }

  /// Normalises the `reduct` of the term that `total` makes of `subject`.
  template <class T>
  [[gnu::noinline]] void go_on(Result<T>& total, Result<T>& reduct, const T& subject) const {
    Normaliser below = *this;
    below.is_below_ = NearbySearch::is_below<T>;
    for (; reduct; reduct = strategy_(total.value_or(subject))) {
      if (!reduct.changed()) continue;
      below.redex_ = std::addressof(total.value_or(subject));
      const bool is_normal = below.is_known(reduct.value());
      Result<T> inside = is_normal ? Result<T>(unchanged) : All<Normaliser>{below}(reduct.value());
      detail::advance(total, std::move(inside.changed() ? inside : reduct), subject);
      if (is_normal) return;
    }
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
        if (term.use_count() == 1) return false;  // The redex has no reference to it.
      }
      return is_below_(redex_, id);
    } else {
      return false;
    }
  }

  const S& strategy_;
  Marks& marks_;
  const void* redex_ = nullptr;  // The nearest one whose result is being normalised.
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

/// Rewrites with `s`, children first, until it succeeds nowhere. Whether `s` succeeds must depend on the term alone.
template <IsStrategy S>
constexpr auto innermost(S s) {
  return detail::Innermost<S>{std::move(s)};
}

}  // namespace pleach

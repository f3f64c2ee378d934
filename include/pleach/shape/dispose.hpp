// Destroys a tree of any depth. The tree's own destructors would recurse once per level, and overflow the stack.
//
// A node behind a shared_ptr is never modified. Instead its children are pinned with an extra reference, so that
// releasing the node frees only that node; the pins are then released one by one in the same way. A uniquely owned
// subtree is emptied from the leaves up.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

#include "../detail/deep_stack.hpp"
#include "node.hpp"

namespace pleach {
namespace detail {

/// A worklist of extra references to shared nodes. operator() adds one for each nearest shared_ptr in a term, so that
/// freeing the term does not free those nodes recursively.
class Pins {
 public:
  template <class T>
  void operator()([[maybe_unused]] const T& term) {
    if constexpr (SharedPointer<T>) {
      if (term != nullptr) pin(term, open<Target<T>>);
    } else if constexpr (Sequence<T> || UniquePointer<T>) {
      if constexpr (!Handle<T> && !View<T>) deep([&] { look_inside(term); });
    } else if constexpr (!Atom<T> && !Handle<T>) {
      look_inside(term);
    }
  }

  template <SharedPointer T>
  static void release(T& handle) {
    Pins pins;
    open<Target<T>>(pins, handle.get());
    handle.reset();
    if (pins.count_ > 0) pins.release_all();
  }

 private:
  using Open = void (*)(Pins&, const void*);
  struct Pin {
    std::shared_ptr<const void> node;
    Open open;
  };

  template <class T>
  void look_inside(const T& term) {
    if constexpr (Wrapper<T>) {
      detail::with_node<void>(term, [this](auto /*case*/, const auto& node) { (*this)(node); });
    } else {
      pleach::for_each_child(term, *this);
    }
  }

  template <class U>
  static void open(Pins& pins, const void* target) {
    pins(*static_cast<const U*>(target));
  }

  template <class T>
  [[gnu::noinline]] void pin(const T& handle, Open opener) {
    if (count_ < first_.size()) {
      first_[count_] = {handle, opener};
    } else {
      rest_.push_back({handle, opener});
    }
    ++count_;
  }

  [[gnu::noinline]] void release_all() {
    while (count_ > 0) {
      const Pin last = std::move(--count_ < first_.size() ? first_[count_] : rest_.back());
      if (count_ >= first_.size()) rest_.pop_back();
      if (last.node.use_count() == 1) last.open(*this, last.node.get());
    }
  }

  std::array<Pin, 4> first_;  // Most discarded terms are tiny, so the first few references need no allocation.
  std::vector<Pin> rest_;
  std::size_t count_ = 0;
};

template <class T, class... Node>
PLEACH_DETAIL_INLINE bool holds_only_leaves(const T& term, Types<Node...> /*cases*/) {
  return detail::holds_one_of<has_only_leaves<Node>()...>(term);
}

/// Whether `term` is known to be at most two nodes deep, so that its ordinary destructor is safe.
struct IsShallow {
  template <class T>
  PLEACH_DETAIL_INLINE bool operator()(const T& term) const {
    if constexpr (Handle<T>) {
      return !SharedPointer<T>;
    } else {
      return detail::with_node<bool>(term, *this);
    }
  }

  template <std::size_t I, class Node>
  PLEACH_DETAIL_INLINE bool operator()(Index<I> /*case*/, [[maybe_unused]] const Node& node) const {
    if constexpr (Product<Node>) {
      return are_leaf_nodes(detail::fields_of(node));
    } else {
      return Atom<Node>;
    }
  }

 private:
  template <std::size_t... I, class... F>
  PLEACH_DETAIL_INLINE static bool are_leaf_nodes(
      [[maybe_unused]] const Pack<std::index_sequence<I...>, F...>& fields) {
    return (detail::holds_only_leaves(fields.Slot<I, F>::value, Cases<Bare<F>>{}) && ...);
  }
};

/// Frees the deep parts of `term`, so that its destructor will not recurse far. `term` must not be used afterwards.
struct Dismantle {
  template <class T>
  void operator()([[maybe_unused]] const T& term) const {
    if constexpr (SharedPointer<T>) {
      if (term.use_count() == 1 && term != nullptr) Pins::release(const_cast<T&>(term));
    } else if constexpr (Atom<T> || Handle<T> || View<T> || has_only_leaves<T>()) {
      return;
    } else if constexpr (Wrapper<T>) {
      if (!detail::holds_only_leaves(term, Cases<T>{})) empty(term);
    } else if constexpr (Sequence<T>) {
      // Skip a sequence described by Rewritable::children: it may be a view of children that other nodes share.
      if constexpr (!HasChildrenHook<T> || is_a<T, std::optional>) deep([&] { pleach::for_each_child(term, *this); });
      if constexpr (Container<T> && !HasChildrenHook<T>) const_cast<T&>(term).clear();
    } else {
      pleach::for_each_child(term, *this);
    }
  }

 private:
  template <Wrapper T>
  void empty(const T& term) const {
    deep([&] { detail::with_node<void>(term, [this](auto /*case*/, const auto& node) { (*this)(node); }); });
    if constexpr (UniquePointer<T>) const_cast<T&>(term).reset();
  }
};

/// Runs `Dismantle` and swallows its exceptions, for use in destructors.
template <class T>
void dismantle(const T& term) noexcept {
  try {
    Dismantle{}(term);
  } catch (...) {  // Out of memory, or a class missing from `subclasses`. The ordinary destructor does the rest.
  }
}

}  // namespace detail

/// Destroys a term of any depth without overflowing the stack: `dispose(std::move(tree))`. Subterms that have other
/// owners survive. Passing an lvalue is a compile error.
template <class T>
void dispose(T&& term) {
  static_assert(!std::is_reference_v<T> && !std::is_const_v<T>, "pleach: call dispose(std::move(term)).");
  T owned = std::forward<T>(term);
  detail::Dismantle{}(owned);
}

/// Converts the root of a unique_ptr tree to a shared_ptr, which Tree and attributes require. When the last owner
/// releases it, the tree is destroyed with `dispose`.
template <class U>
[[nodiscard]] std::shared_ptr<const U> share(std::unique_ptr<U> root) {
  return {root.release(), [](U* node) { pleach::dispose(std::unique_ptr<U>(node)); }};
}

}  // namespace pleach

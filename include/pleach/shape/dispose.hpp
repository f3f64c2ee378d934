// Destroying a tree of any depth. Its own destructors would recurse once for each level.
//
// A shared node is never written to: its children are pinned by a second reference, the node dies alone, and then the
// pins are let go in the same way. What has one owner is emptied from the leaves up.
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

  std::array<Pin, 4> first_;  // Most terms that are dropped are one node, and should cost no allocation.
  std::vector<Pin> rest_;
  std::size_t count_ = 0;
};

template <class T, class... Node>
PLEACH_DETAIL_INLINE bool holds_only_leaves(const T& term, Types<Node...> /*cases*/) {
  return detail::holds_one_of<has_only_leaves<Node>()...>(term);
}

/// Whether `term` is sure to end within two nodes of its root, so that its own destructor will do.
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
      return are_ends(detail::fields_of(node));
    } else {
      return Atom<Node>;
    }
  }

 private:
  template <std::size_t... I, class... F>
  PLEACH_DETAIL_INLINE static bool are_ends([[maybe_unused]] const Pack<std::index_sequence<I...>, F...>& fields) {
    return (detail::holds_only_leaves(fields.Slot<I, F>::value, Cases<Bare<F>>{}) && ...);
  }
};

/// Leaves `term`, which must be about to die, with nothing deep below it.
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
      // A user's own sequence may be a view of children that others share.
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

/// As `Dismantle`, where nothing may be thrown.
template <class T>
void dismantle(const T& term) noexcept {
  try {
    Dismantle{}(term);
  } catch (...) {  // Out of memory, or a node of no listed class: its own destructor will have to do.
  }
}

}  // namespace detail

/// Destroys `term` without deep recursion: `dispose(std::move(tree))`. Subterms that others share live on.
template <class T>
void dispose(T&& term) {
  static_assert(!std::is_reference_v<T> && !std::is_const_v<T>, "pleach: call dispose(std::move(term)).");
  T owned = std::forward<T>(term);
  detail::Dismantle{}(owned);
}

/// Turns a tree with one owner into one that attributes can watch. Its last owner disposes of it.
template <class U>
[[nodiscard]] std::shared_ptr<const U> share(std::unique_ptr<U> root) {
  return {root.release(), [](U* node) { pleach::dispose(std::unique_ptr<U>(node)); }};
}

}  // namespace pleach

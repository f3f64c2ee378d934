// Run-time support for the headers that `pleach ag` generates. Only generated code should use it.
#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <iterator>
#include <map>
#include <memory>
#include <new>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "../detail/deep_stack.hpp"

namespace pleach::ag::detail {

using pleach::detail::needs_more_stack;

/// A node of a nonterminal: a variant of its productions. Destroying a very deep tree does not overflow the stack.
template <class... Productions>
class Node : public std::variant<Productions...> {
 public:
  using std::variant<Productions...>::variant;
  Node(const Node&) = default;
  Node(Node&&) = default;  // NOLINT(performance-noexcept-move-constructor): as the fields allow.
  Node& operator=(const Node&) = default;
  Node& operator=(Node&&) = default;  // NOLINT(performance-noexcept-move-constructor)

  ~Node() {  // NOLINT(bugprone-exception-escape): only if no stack can be mapped.
    if (needs_more_stack()) [[unlikely]] {
      pleach::detail::with_more_stack([this] { static_cast<void>(std::variant<Productions...>(std::move(*this))); });
    }
  }
};

/// Moves or copies a production's struct into a new node.
template <class Variant, class Production>
std::shared_ptr<const Variant> lift(Production&& production) {
  return std::make_shared<const Variant>(std::in_place_type<std::remove_cvref_t<Production>>,
                                         std::forward<Production>(production));
}

[[noreturn, gnu::noinline]] inline void throw_null_node() {
  throw std::invalid_argument("pleach: a node of the tree is a null pointer");
}

template <class Variant>
std::size_t production_of(const std::shared_ptr<const Variant>& node) {
  if (node == nullptr) throw_null_node();
  return node->index();
}

/// Returns the node's fields without a check. The caller must have tested `production_of(node)`.
template <class Production, class Variant>
const Production& fields_of(const std::shared_ptr<const Variant>& node) noexcept {
  if (!std::holds_alternative<Production>(*node)) __builtin_unreachable();
  return *std::get_if<Production>(node.get());
}

/// Returns the node's fields, for a constructor pattern. Throws std::bad_variant_access if the node has another
/// production.
template <class Production, class Variant>
const Production& matched(const std::shared_ptr<const Variant>& node) {
  if (node == nullptr) throw_null_node();
  return std::get<Production>(*node);
}

/// The parameter type for a read-only value: by value if it is small and trivially copyable, otherwise by reference.
template <class T>
using In = std::conditional_t<std::is_trivially_copy_constructible_v<T> && sizeof(T) <= 2 * sizeof(void*), T, const T&>;

/// Calls `visit` on a new stack segment. The arguments are passed with the types that `visit` declares. A lambda that
/// captured them by reference would stop the caller from keeping them in registers.
template <class Result, class... Parameters>
[[gnu::noinline, gnu::cold]] Result on_more_stack(Result (*visit)(Parameters...),
                                                  std::type_identity_t<Parameters>... arguments) {
  return pleach::detail::with_more_stack([&] { return visit(std::forward<Parameters>(arguments)...); });
}

/// A view of a suffix of a list, a map or a set.
template <class Container>
class Rest {
 public:
  Rest(const Container& all) noexcept : begin_(all.begin()), end_(all.end()) {}

  [[nodiscard]] bool empty() const noexcept { return begin_ == end_; }
  [[nodiscard]] decltype(auto) head() const { return *begin_; }
  [[nodiscard]] Container copy() const { return Container(begin_, end_); }

  [[nodiscard]] Rest tail() const {
    Rest rest = *this;
    ++rest.begin_;
    return rest;
  }

 private:
  typename Container::const_iterator begin_;
  typename Container::const_iterator end_;
};

template <class T, template <class...> class Template>
inline constexpr bool is_a = false;
template <template <class...> class Template, class... T>
inline constexpr bool is_a<Template<T...>, Template> = true;

/// Whether `a` and `b` are indistinguishable to a rule. Pointers to nodes are compared by address, standard containers
/// element by element, and other types with `==`. A type without `==` always counts as changed. A container's own `==`
/// is not used, because it is declared even when the element type has none.
template <class T>
bool unchanged([[maybe_unused]] const T& a, [[maybe_unused]] const std::type_identity_t<T>& b) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
  } else if constexpr (is_a<T, std::optional>) {
    return a && b ? detail::unchanged(*a, *b) : !a && !b;
  } else if constexpr (is_a<T, std::vector> || is_a<T, std::map> || is_a<T, std::set>) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(), detail::unchanged<typename T::value_type>);
  } else if constexpr (is_a<T, std::variant>) {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return ((a.index() == I && b.index() == I && detail::unchanged(std::get<I>(a), std::get<I>(b))) || ...);
    }
    (std::make_index_sequence<std::variant_size_v<T>>());
  } else if constexpr (is_a<T, std::tuple> || is_a<T, std::pair>) {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return (detail::unchanged(std::get<I>(a), std::get<I>(b)) && ...);
    }
    (std::make_index_sequence<std::tuple_size_v<T>>());
  } else if constexpr (std::equality_comparable<T>) {
    return a == b;
  } else {
    return false;
  }
}

/// Owns the frames, in which a node keeps values from one visit for the next, until the evaluation ends.
class Arena {
 public:
  using State = void*;

  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() {
    for (const Cleanup* each = cleanups_; each != nullptr; each = each->next) each->destroy(each->frame);
  }

  template <class Frame>
  State keep(Frame frame) {
    if constexpr (std::is_trivially_destructible_v<Frame>) {
      return new (allocate<Frame>()) Frame(std::move(frame));
    } else {
      void* record = allocate<Cleanup>();
      void* kept = new (allocate<Frame>()) Frame(std::move(frame));
      cleanups_ = new (record) Cleanup{[](void* done) { static_cast<Frame*>(done)->~Frame(); }, kept, cleanups_};
      return kept;
    }
  }

 private:
  struct Cleanup {
    void (*destroy)(void*);
    void* frame;
    Cleanup* next;
  };

  template <class T>
  void* allocate() {
    if (std::align(alignof(T), sizeof(T), free_, room_) == nullptr) [[unlikely]] {
      constexpr std::size_t smallest = 4096;
      room_ = std::max(smallest << std::min<std::size_t>(blocks_.size(), 8), sizeof(T) + alignof(T));
      free_ = blocks_.emplace_back(std::make_unique_for_overwrite<std::byte[]>(room_)).get();
      std::align(alignof(T), sizeof(T), free_, room_);
    }
    room_ -= sizeof(T);
    return std::exchange(free_, static_cast<std::byte*>(free_) + sizeof(T));
  }

  std::vector<std::unique_ptr<std::byte[]>> blocks_;
  void* free_ = nullptr;
  std::size_t room_ = 0;
  Cleanup* cleanups_ = nullptr;
};

namespace defaults {

/// The default generator for UNIQUEREF. Returns the counter's next value, and the unique value that was drawn.
template <std::integral T>
constexpr std::pair<T, T> nextUnique(T counter) {
  return {static_cast<T>(counter + 1), counter};
}

}  // namespace defaults
}  // namespace pleach::ag::detail

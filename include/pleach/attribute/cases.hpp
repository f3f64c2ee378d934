// A function of a node, given as lambdas that are tried in order.
//
// As in a rule, a lambda applies if the node holds the type of its first parameter. A lambda that returns nullopt
// passes the node on to the next one.
#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>

#include "../shape/node.hpp"
#include "../shape/show.hpp"

namespace pleach {

/// Thrown when no case of an attribute applies to a node.
class UndefinedAttribute : public std::logic_error {
 public:
  using logic_error::logic_error;
};

namespace detail {

/// The number of bytes of a node's text that an error message shows.
inline constexpr std::size_t shown_bytes = 60;

template <class Node>
[[noreturn]] void throw_undefined(const std::string& attribute, const Node& node) {
  throw UndefinedAttribute("attribute " + attribute + " is not defined at " + pleach::show(node, shown_bytes));
}

template <class F, class Node>
struct FirstParameter {
  using type = Node;
};
template <class F, class Node>
requires requires { typename Signature<F>; }
struct FirstParameter<F, Node> {
  using type = Nth<0, typename Signature<F>::Parameters>;
};

template <class V, class F, class Node, class Call>
std::optional<V> try_case(const F& function, const Node& node, const Call& call) {
  using P = typename FirstParameter<F, Node>::type;
  static_assert(may_hold<Node, P>(), "pleach: this case takes a type that the attribute's nodes can never hold.");
  const P* matched = detail::find_node<P>(node);
  if (matched == nullptr) return std::nullopt;
  using R = Bare<decltype(call(function, *matched))>;
  if constexpr (is_a<R, std::optional> && (!is_a<V, std::optional> || std::is_same_v<R, std::optional<V>>)) {
    return call(function, *matched);
  } else {
    return std::optional<V>(std::in_place, call(function, *matched));
  }
}

template <class... F>
struct CaseList {
  PackOf<F...> functions;

  /// Tries the functions in order, and returns the first value, or nullopt. If `node` holds an object `matched` of a
  /// function's parameter type, that function's value is `call(function, matched)`.
  template <class V, class Node, class Call>
  [[nodiscard]] std::optional<V> first(const Node& node, const Call& call) const {
    return from<0, V>(node, call);
  }

  template <class V, class Node, class... Args>
  [[nodiscard]] std::optional<V> apply(const Node& node, const Args&... args) const {
    return first<V>(node, [&](const auto& function, const auto& matched) { return function(matched, args...); });
  }

 private:
  template <std::size_t I, class V, class Node, class Call>
  std::optional<V> from([[maybe_unused]] const Node& node, [[maybe_unused]] const Call& call) const {
    if constexpr (I == sizeof...(F)) {
      return std::nullopt;
    } else {
      if (std::optional<V> value = detail::try_case<V>(detail::slot<I>(functions), node, call)) return value;
      return from<I + 1, V>(node, call);
    }
  }
};

}  // namespace detail

/// Groups lambdas into one list that is tried in order. Chain's constructor takes such lists.
template <class... F>
constexpr auto cases(F... functions) {
  return detail::CaseList<F...>{{{std::move(functions)}...}};
}

}  // namespace pleach

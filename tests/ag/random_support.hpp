// What the random grammars' rules call, and a reader for their trees.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <optional>
#include <pleach/shape/node.hpp>
#include <utility>
#include <vector>

/// A number that changes when it is moved from, so that a move too early shows in the results.
template <bool IsCell>
struct Number {
  static constexpr unsigned moved_from = 0xdead;
  static inline unsigned copies = 0;
  unsigned number;

  Number(unsigned n = 0) : number(n) {}
  Number(const Number& other) : number(other.number) { ++copies; }
  Number(Number&& other) noexcept : number(std::exchange(other.number, moved_from)) {}
  Number& operator=(Number other) noexcept {
    number = other.number;
    return *this;
  }
  ~Number() { number = moved_from; }
  bool operator==(const Number&) const = default;
};
using Value = Number<false>;
using Cell = Number<true>;

inline unsigned number_of(unsigned n) { return n; }
template <bool IsCell>
unsigned number_of(const Number<IsCell>& n) {
  return n.number;
}

template <class... T>
unsigned mix(const T&... parts) {
  unsigned result = 7;
  ((result = result * 1000003 + number_of(parts)), ...);
  return result;
}

template <class... T>
Value eat(T... parts) {
  return mix(parts...);
}

/// Mixes all the fields of a tree, in preorder.
struct Digest {
  unsigned result = mix();

  void operator()(unsigned field) { result = result * 1000003 + field; }
  template <class T>
  void operator()(const T& term) {
    pleach::for_each_child(term, *this);
  }
};

inline unsigned next() {
  unsigned number = 0;
  if (std::scanf("%u", &number) != 1) std::abort();
  return number;
}

/// A node is its production and its fields; or 2, and the number of a node that was read before.
template <class Handle, class Make>
Handle read_node(Make make) {
  static std::vector<Handle> known;
  const unsigned production = next();
  if (production == 2) return known[next()];
  Handle node = make(production);
  return known.emplace_back(std::move(node));
}

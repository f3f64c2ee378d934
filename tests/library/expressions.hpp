// The tree that most tests rewrite, and a few rules on it.
#pragma once

#include <memory>
#include <optional>
#include <pleach/strategy.hpp>
#include <random>
#include <string>
#include <variant>
#include <vector>

namespace expressions {

using namespace pleach;

struct Exp;
using E = std::shared_ptr<const Exp>;
struct Num {
  int n;
};
struct Var {
  std::string name;
};
struct Add {
  E l, r;
};
struct Call {
  std::string f;
  std::vector<E> args;
};
struct Exp : std::variant<Num, Var, Add, Call> {
  using variant::variant;
};

inline E num(int n) { return make<E>(Num{n}); }
inline E var(std::string name) { return make<E>(Var{std::move(name)}); }
inline E add(E l, E r) { return make<E>(Add{std::move(l), std::move(r)}); }
inline E call(std::vector<E> args) { return make<E>(Call{"f", std::move(args)}); }

inline constexpr auto fold = rule([](const Add& a) -> std::optional<Num> {
  const auto* l = as<Num>(a.l);
  const auto* r = as<Num>(a.r);
  if (l != nullptr && r != nullptr) return Num{l->n + r->n};
  return std::nullopt;
});

inline constexpr auto unit = rule([](const Add& a) -> std::optional<E> {
  if (const auto* zero = as<Num>(a.r); zero != nullptr && zero->n == 0) return a.l;
  return std::nullopt;
});

inline constexpr auto inc = rule([](const Num& number) { return Num{number.n + 1}; });

/// Each combinator is compiled once for this type, however many tests use it.
using S = AnyStrategy<E>;

/// "failed", "unchanged", or the new term.
template <class T>
std::string outcome(const IsStrategy auto& s, const T& subject) {
  const Result<T> result = s(subject);
  return result.changed() ? show(result.value()) : result ? "unchanged" : "failed";
}

inline E random_expression(std::mt19937& random, int depth) {
  switch (random() % (depth == 0 ? 3 : 9)) {
    case 0:
    case 1: return num(static_cast<int>(random() % 3));
    case 2: return var(random() % 2 == 0 ? "x" : "y");
    case 3: {
      std::vector<E> args(random() % 4);
      for (E& arg : args) arg = random_expression(random, depth - 1);
      return call(args);
    }
    default: {
      E l = random_expression(random, depth - 1);
      return add(l, random() % 8 == 0 ? l : random_expression(random, depth - 1));
    }
  }
}

}  // namespace expressions

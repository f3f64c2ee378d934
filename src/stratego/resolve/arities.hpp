// Infers how many arguments each strategy parameter takes.
//
// Stratego programs do not declare this, but a closure needs a fixed arity, and in `f(g)` the arity decides which
// overload of `g` is meant. So each strategy gets a type, made of its arity and its parameters' types, and the types
// are found by unification.
#pragma once

#include <optional>
#include <vector>

#include "stratego/resolve/globals.hpp"

namespace pleach::internal::stratego::resolve {

class Arities {
 public:
  using Type = std::uint32_t;

  [[nodiscard]] Type unknown() { return add({}); }
  [[nodiscard]] Type taking(std::vector<Type> strategies, std::size_t terms) {
    return add({.strategies = std::move(strategies), .terms = terms});
  }

  /// Returns the type of a strategy parameter that is called with these arguments. Unlike taking(), it marks the type
  /// as called, so that a conflict with it is reported.
  [[nodiscard]] Type called_with(std::vector<Type> strategies, std::size_t terms) {
    return add({.strategies = std::move(strategies), .terms = terms, .is_called = true});
  }

  [[nodiscard]] std::optional<Arity> arity(Type type) {
    const Entry& entry = entries_[root(type)];
    return entry.terms ? std::optional(Arity{entry.strategies.size(), *entry.terms}) : std::nullopt;
  }

  void unify(Type wanted, Type given, const Span& span) {
    wanted = root(wanted);
    given = root(given);
    if (wanted == given) return;
    if (arity(wanted) && arity(given) && arity(wanted) != arity(given))
      return conflicts_.push_back({wanted, given, span});
    if (!arity(wanted)) std::swap(wanted, given);
    entries_[given].parent = wanted;
    entries_[wanted].is_called |= entries_[given].is_called;
    for (std::size_t i = 0; i < entries_[given].strategies.size(); ++i) {
      unify(entries_[wanted].strategies[i], entries_[given].strategies[i], span);
    }
  }

  /// Reports the arities that did not unify, except for parameters that are never called, which accept any strategy.
  void report_conflicts(Diagnostics& diagnostics) {
    for (const auto& [wanted, given, span] : conflicts_) {
      if (!entries_[root(wanted)].is_called && !entries_[root(given)].is_called) continue;
      diagnostics.report(error(Code::wrong_arity, span, "a strategy that takes {} is needed, but this one takes {}",
                               arity(wanted)->in_words(), arity(given)->in_words()));
    }
  }

 private:
  struct Entry {
    std::optional<Type> parent = {};
    std::vector<Type> strategies = {};
    std::optional<std::size_t> terms = {};  // The number of term arguments. Empty while the arity is unknown.
    bool is_called = false;
  };

  struct Conflict {
    Type wanted;
    Type given;
    Span span;
  };

  Type add(Entry entry) {
    entries_.push_back(std::move(entry));
    return static_cast<Type>(entries_.size() - 1);
  }

  Type root(Type type) {
    Type top = type;
    while (entries_[top].parent) top = *entries_[top].parent;
    while (type != top) type = std::exchange(*entries_[type].parent, top);
    return top;
  }

  std::vector<Entry> entries_;
  std::vector<Conflict> conflicts_;
};

}  // namespace pleach::internal::stratego::resolve

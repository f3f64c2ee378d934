// Terms as the keys of tables and sets. All of a program's tables share one Hasher, and so its cache.
#pragma once

#include <type_traits>

#include "primitives/host.hpp"
#include "term/hasher.hpp"

namespace pleach::internal::primitives {

/// A borrowed term with its hash.
struct Key {
  Word term;
  std::uint64_t hash;
};

struct KeyHash {
  using is_avalanching = std::true_type;
  std::size_t operator()(const Key& key) const { return key.hash; }
};

struct KeyEqual {
  Host* host;
  bool operator()(const Key& a, const Key& b) const { return a.hash == b.hash && host->equal(a.term, b.term); }
};

class Keys : public State {
 public:
  static constexpr Part part = Part::keys;

  explicit Keys(Host& host) : symbols_(host.symbols()), hasher_(host.heap(), symbols_) {}

  [[nodiscard]] Hasher& hasher() { return hasher_; }
  [[nodiscard]] Key of(Word term) { return {term, hasher_.hash(term)}; }
  [[nodiscard]] std::strong_ordering order(Word left, Word right) { return comparer_.order(left, right, symbols_); }

 private:
  const SymbolTable& symbols_;
  Hasher hasher_;
  Comparer comparer_;
};

}  // namespace pleach::internal::primitives

// Memoises a strategy's results, either for equal terms (`memo`) or for identical nodes (`memoised`).
//
// Copies of a memoising strategy share its table, which only one thread may use at a time.
#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>
#include <unordered_map>
#include <utility>

#include "../detail/deep_stack.hpp"
#include "../shape/compare.hpp"
#include "../shape/identity.hpp"
#include "control.hpp"
#include "recursion.hpp"

namespace pleach {
namespace detail {

/// The equality that `memo` uses. A cached result keeps the members of its subject that are not children, such as
/// source positions, so it may be reused only for a term that cannot differ in those members.
inline constexpr Equal<true> interchangeable;

template <class T>
bool points_to_other_data(const T& handle) {
  const auto of_node = []<class Node>(auto /*case*/, const Node& /*node*/) { return HasOtherData<Node>; };
  return HasOtherData<Target<T>> || detail::with_node<bool>(handle, of_node);
}

/// A hash that is consistent with `interchangeable`. It caches the hash of each shared node, so hashing every subterm
/// of a tree takes linear time.
class TermHasher {
 public:
  template <class T>
  std::size_t operator()(const T& term) {
    if constexpr (std::is_floating_point_v<T>) {
      return __builtin_isnan(term) ? 0 : std::hash<T>{}(term);
    } else if constexpr (Atom<T> || Labelled<T>) {
      if constexpr (std::is_default_constructible_v<std::hash<T>>) return std::hash<T>{}(term);
      return 0;
    } else if constexpr (Handle<T>) {
      const NodeId id = detail::typed_identity_of(term);
      if (detail::points_to_other_data(term)) return id.address;
      if (const std::size_t* known = hashes_.find(id)) return *known;
      const std::size_t hash = from_parts(term);
      hashes_.insert(id, detail::watch(term), hash);
      return hash;
    } else {
      return from_parts(term);
    }
  }

 private:
  static std::size_t mix(std::size_t hash, std::size_t part) {
    hash = (hash ^ part) * static_cast<std::size_t>(0x9E3779B97F4A7C15ULL);
    return hash ^ (hash >> 29);
  }

  template <class T>
  std::size_t from_parts(const T& term) {
    return deep([&] {
      if constexpr (Wrapper<T>) {
        return detail::with_node<std::size_t>(
            term, [this](auto place, const auto& node) { return mix(place + 1, (*this)(node)); });
      } else {
        constexpr bool has_order = !requires { typename T::hasher; };
        std::size_t hash = 1;
        pleach::for_each_child(term, [&](const auto& child) {
          hash = has_order ? mix(hash, (*this)(child)) : hash + mix(1, (*this)(child));
        });
        return hash;
      }
    });
  }

  NodeMap<std::size_t> hashes_;
};

/// Holds one `Table<T>` for each type `T`, created on first use.
template <template <class> class Table>
class TableForEachType {
 public:
  template <class T>
  Table<T>& get() {
    std::shared_ptr<void>& table = tables_[&type_tag<T>];
    if (table == nullptr) table = std::make_shared<Table<T>>();
    return *static_cast<Table<T>*>(table.get());
  }
  void clear() { tables_.clear(); }

 private:
  std::unordered_map<const void*, std::shared_ptr<void>> tables_;
};

template <class T>
Result<T> duplicate_result(const Result<T>& result) {
  if (result.changed()) return duplicate(result.value());
  return result ? Result<T>(unchanged) : Result<T>(failed);
}

template <class S>
class MemoOnEquality {
 public:
  explicit MemoOnEquality(S strategy) : state_(std::make_shared<State>(std::move(strategy))) {}

  template <class T>
  Result<T> operator()(const T& subject) const {
    const std::size_t hash = state_->hasher(subject);
    for (auto [entry, end] = state_->tables.template get<T>().equal_range(hash); entry != end; ++entry) {
      if (!interchangeable(entry->second.subject.value(), subject)) continue;
      Result<T> result = detail::duplicate_result(entry->second.outcome);
      if (result.changed() && same(result.value(), subject)) result = unchanged;
      return result;
    }
    Result<T> result = state_->strategy(subject);
    if (Result<T> key = duplicate(subject); interchangeable(key.value(), subject)) {
      state_->tables.template get<T>().emplace(hash, Entry<T>{std::move(key), detail::duplicate_result(result)});
    }
    return result;
  }

 private:
  template <class T>
  struct Entry {
    Result<T> subject;  // Stored as a Result, whose destructor is safe for deep terms.
    Result<T> outcome;
  };
  template <class T>
  using Table = std::unordered_multimap<std::size_t, Entry<T>>;

  struct State {
    explicit State(S s) : strategy(std::move(s)) {}
    S strategy;
    TermHasher hasher;
    TableForEachType<Table> tables;
  };

  std::shared_ptr<State> state_;
};

template <class S>
class MemoOnIdentity {
 public:
  explicit MemoOnIdentity(S strategy) : state_(std::make_shared<State>(std::move(strategy))) {}

  template <class T>
  Result<T> operator()(const T& subject) const {
    if (needs_more_stack()) return detail::with_more_stack([&] { return (*this)(subject); });
    if constexpr (has_identity<T>) {
      const NodeId id = detail::identity_of(subject);
      if (const Result<T>* known = table<T>().find(id)) return detail::duplicate_result(*known);
      Result<T> result = compute(subject);
      table<T>().insert(id, detail::watch(subject), detail::duplicate_result(result));
      return result;
    } else {
      return compute(subject);
    }
  }

  template <class T>
  [[nodiscard]] bool has_been_computed_at(const T& node) const {
    return table<T>().find(detail::identity_of(node)) != nullptr;
  }

  void reset() const { state_->tables.clear(); }

 private:
  template <class T>
  using Table = NodeMap<Result<T>>;

  struct State {
    explicit State(S s) : strategy(std::move(s)) {}
    S strategy;
    TableForEachType<Table> tables;
  };

  template <class T>
  [[nodiscard]] Table<T>& table() const {
    return state_->tables.template get<T>();
  }

  template <class T>
  Result<T> compute(const T& subject) const {
    const Borrowed<MemoOnIdentity> self{this};
    if constexpr (requires { state_->strategy.unfold(self); }) {
      return state_->strategy.unfold(self)(subject);
    } else {
      return state_->strategy(subject);
    }
  }

  std::shared_ptr<State> state_;
};

}  // namespace detail

/// Applies `s` once to each distinct term, and reuses the result or the failure for equal terms. The table keeps those
/// terms alive. A node that has data besides its fields is considered equal only to itself.
template <IsStrategy S>
auto memo(S s) {
  return detail::MemoOnEquality<S>(std::move(s));
}

/// Applies `s` once to each shared node, and reuses the result or the failure for that same node. If `s` is a `rec` or
/// a traversal, its recursive calls are memoised too, so a shared subterm is rewritten once and stays shared. The
/// returned strategy has the members `has_been_computed_at(node)` and `reset()`.
template <IsStrategy S>
auto memoised(S s) {
  return detail::MemoOnIdentity<S>(std::move(s));
}

}  // namespace pleach

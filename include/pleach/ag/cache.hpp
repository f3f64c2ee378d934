// Incremental evaluation: `evaluate(tree, inherited, cache)` runs only the visits whose node or inputs are new.
//
// A visit is a pure function, so its result is cached under the node's address and the visit's arguments. Rewriting
// shares the subtrees that it does not change, so their entries are found again even if the subtrees have moved.
//
// Entries are reference-counted. An entry owns its node, so that the address cannot be reused, and it owns the entries
// of its nested visits. The cache owns only the entries of the latest evaluation's outermost visits. Every entry that
// the latest evaluation did not reach is therefore freed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "../shape/compare.hpp"
#include "runtime.hpp"

namespace pleach::ag {
namespace detail {

class Memo;

class Entry {
 public:
  Entry(std::uintptr_t key, const void* kind) noexcept : key_(key), kind_(kind) {}
  Entry(const Entry&) = delete;
  Entry& operator=(const Entry&) = delete;
  virtual ~Entry() = default;

 private:
  friend class Entries;

  std::span<Entry*> children() noexcept {
    return {heap_children_ ? heap_children_.get() : inline_children_, child_count_};
  }

  std::uintptr_t key_;
  const void* kind_;
  Entry* next_ = nullptr;   // The next entry in the same bucket.
  Entry** link_ = nullptr;  // The pointer in the bucket's chain that points to this entry.
  std::size_t owners_ = 1;
  std::size_t child_count_ = 0;
  Entry* inline_children_[2] = {};
  std::unique_ptr<Entry*[]> heap_children_;
};

/// A hash table of cached visits, plus a stack of owning references to them, `held_`. A nested visit's entry stays on
/// the stack until the enclosing visit finishes and becomes its owner.
class Entries {
 public:
  Entries() = default;
  Entries(const Entries&) = delete;
  Entries& operator=(const Entries&) = delete;
  ~Entries() { release(0, held()); }

  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] std::size_t held() const noexcept { return held_.size(); }

  /// Returns an entry of type `Kind` that has `key` and satisfies `fits`, and pushes it on `held_`. Returns null if
  /// there is none. A shared node may have millions of entries with different inputs, so only the first few in the
  /// bucket are tried; a miss is safe.
  template <class Kind, class Fits>
  const Kind* hold(std::uintptr_t key, const Fits& fits) {
    constexpr int most_tried = 32;
    Entry* entry = buckets_.empty() ? nullptr : bucket(key);
    for (int tried = 0; entry != nullptr && tried < most_tried; ++tried, entry = entry->next_) {
      if (entry->key_ != key || entry->kind_ != &Kind::tag || !fits(static_cast<const Kind&>(*entry))) continue;
      held_.push_back(entry);
      ++entry->owners_;
      return static_cast<const Kind*>(entry);
    }
    return nullptr;
  }

  /// Inserts `entry` into the table. It takes over the references in `held_` from index `first_child` on, as its
  /// children, and replaces them on that stack.
  void add(std::unique_ptr<Entry> entry, std::size_t first_child) {
    if (size_ >= buckets_.size()) rehash(2 * size_);
    entry->child_count_ = held() - first_child;
    if (entry->child_count_ > std::size(entry->inline_children_))
      entry->heap_children_ = std::make_unique<Entry*[]>(entry->child_count_);
    std::copy_n(held_.data() + first_child, entry->child_count_, entry->children().data());
    held_.resize(first_child + 1);
    link(*(held_.back() = entry.release()));
    ++size_;
  }

  /// Removes the references [first, last) from `held_`, and frees the entries that then have no owner, without
  /// recursing.
  void release(std::size_t first, std::size_t last) noexcept {
    Entry* dead = nullptr;
    const auto drop = [&](Entry* entry) {
      if (--entry->owners_ > 0) return;
      *entry->link_ = entry->next_;
      if (entry->next_ != nullptr) entry->next_->link_ = entry->link_;
      entry->next_ = std::exchange(dead, entry);
    };
    const auto from = held_.begin() + static_cast<std::ptrdiff_t>(first);
    held_.erase(from, std::for_each_n(from, last - first, drop));
    for (; dead != nullptr; --size_) {
      const std::unique_ptr<Entry> entry(std::exchange(dead, dead->next_));
      for (Entry* child : entry->children()) drop(child);
    }
  }

  void shrink() {
    if (buckets_.size() > 8 * (size_ + fewest_buckets)) rehash(2 * size_);
  }

 private:
  static constexpr std::size_t fewest_buckets = 61;

  // The key is deliberately not mixed, so that nodes that are close in memory have buckets that are close too.
  Entry*& bucket(std::uintptr_t key) noexcept { return buckets_[key / alignof(std::max_align_t) % buckets_.size()]; }

  void link(Entry& entry) noexcept {
    entry.link_ = &bucket(entry.key_);
    entry.next_ = std::exchange(*entry.link_, &entry);
    if (entry.next_ != nullptr) entry.next_->link_ = &entry.next_;
  }

  void rehash(std::size_t count) {
    count = std::max(count, fewest_buckets) | 1;
    while (count % 3 == 0 || count % 5 == 0 || count % 7 == 0) count += 2;  // Avoid factors of common node sizes.
    for (Entry* entry : std::exchange(buckets_, std::vector<Entry*>(count))) {
      while (entry != nullptr) link(*std::exchange(entry, entry->next_));
    }
  }

  std::vector<Entry*> buckets_;
  std::vector<Entry*> held_;
  std::size_t size_ = 0;
};

}  // namespace detail

/// Pass a Cache to `evaluate` to reuse the visits of the previous evaluation with that cache. Only one evaluation may
/// use a Cache at a time.
class Cache {
 public:
  /// The number of visits to INCREMENTAL nonterminals that the last evaluation ran.
  [[nodiscard]] std::size_t visits_run() const noexcept { return run_; }
  /// The number of visits that the last evaluation found in the cache instead.
  [[nodiscard]] std::size_t visits_reused() const noexcept { return reused_; }

  /// The number of cached visits and computed (`inst`) children.
  [[nodiscard]] std::size_t size() const noexcept { return entries_.size(); }

  /// Empties the cache, so that the next evaluation starts from scratch.
  void clear() {
    entries_.release(0, entries_.held());
    entries_.shrink();
  }

 private:
  friend class detail::Memo;

  detail::Entries entries_;
  std::size_t run_ = 0;
  std::size_t reused_ = 0;
};

namespace detail {

/// A structural hash of the first 64 nodes of a tree.
class TreeHash {
 public:
  template <class T>
  void operator()([[maybe_unused]] const T& term) {
    if (budget_ == 0) return;
    --budget_;
    if constexpr (std::is_integral_v<T> || std::is_same_v<T, std::string>) {
      mix(std::hash<T>()(term));
    } else {
      if constexpr (requires { term->index(); }) mix(term ? term->index() : 0);
      pleach::for_each_child(term, *this);
    }
  }

  [[nodiscard]] std::uintptr_t value() const noexcept { return value_; }

 private:
  void mix(std::size_t part) noexcept {
    value_ = (value_ + part + 1) * static_cast<std::uintptr_t>(0x9e3779b97f4a7c15);
  }

  int budget_ = 64;
  std::uintptr_t value_ = 0;
};

/// The state of one evaluation with a cache. Unless commit() is called, as when an exception ends the evaluation, the
/// cache is left with the entries that it had before.
class Memo {
 public:
  /// Points to a frame: the values that a node keeps from one visit for the next. It is part of the next visit's cache
  /// key, so it is shared and immutable.
  using State = std::shared_ptr<const void>;

  explicit Memo(Cache& cache) noexcept : cache_(cache), entries_(cache.entries_), older_(entries_.held()) {
    cache.run_ = cache.reused_ = 0;
  }
  Memo(const Memo&) = delete;
  Memo& operator=(const Memo&) = delete;
  ~Memo() { entries_.release(older_, entries_.held()); }

  void commit() {
    entries_.release(0, older_);
    older_ = entries_.held();
    entries_.shrink();
  }

  template <class Frame>
  static State keep(Frame frame) {
    return {new Frame(std::move(frame)), [](const Frame* done) { pleach::detail::deep([done] { delete done; }); }};
  }

  /// Returns `run()`, a visit to `node` that reads `inputs` and writes `outputs`. On a cache hit, restores `outputs`
  /// and returns the stored result instead. The type `Run` is unique to each visit function, and keeps their entries
  /// apart.
  template <class Handle, class... Input, class... Output, class Run>
  auto visit(const Handle& node, std::tuple<Input&...> inputs, std::tuple<Output&...> outputs, Run run) {
    using Inputs = std::tuple<std::remove_const_t<Input>...>;
    using Known = Visit<Run, Handle, Inputs, std::tuple<Output...>, decltype(run())>;
    const auto key = reinterpret_cast<std::uintptr_t>(node.get());
    const auto fits = [&](const Known& known) {
      return [&]<std::size_t... I>(std::index_sequence<I...>) {
        return (detail::unchanged(std::get<I>(known.inputs), std::get<I>(inputs)) && ...);
      }
      (std::index_sequence_for<Input...>());
    };
    if (const auto* known = entries_.hold<Known>(key, fits)) {
      ++cache_.reused_;
      outputs = known->outputs;
      return known->result;
    }
    ++cache_.run_;
    const std::size_t first_child = entries_.held();
    Inputs before = inputs;
    auto result = run();
    entries_.add(std::make_unique<Known>(key, node, std::move(before), outputs, result), first_child);
    return result;
  }

  /// Interns the tree of a computed (`inst`) child: returns an equal tree from the cache if there is one, so that the
  /// visits cached under that tree's address are reused. Otherwise returns `tree`.
  template <class Handle>
  Handle reuse(Handle tree) {
    TreeHash hash;
    hash(tree);
    const auto fits = [&](const Instance<Handle>& known) { return pleach::equal_terms(known.tree, tree); };
    if (const auto* known = entries_.hold<Instance<Handle>>(hash.value(), fits)) return known->tree;
    entries_.add(std::make_unique<Instance<Handle>>(hash.value(), tree), entries_.held());
    return tree;
  }

 private:
  template <class Run, class Handle, class Inputs, class Outputs, class Result>
  struct Visit final : Entry {
    Visit(std::uintptr_t key, Handle at, Inputs in, Outputs out, Result returned)
        : Entry(key, &tag),
          node(std::move(at)),
          inputs(std::move(in)),
          outputs(std::move(out)),
          result(std::move(returned)) {}

    static inline char tag;
    Handle node;
    Inputs inputs;
    [[no_unique_address]] Outputs outputs;
    Result result;
  };

  template <class Handle>
  struct Instance final : Entry {
    Instance(std::uintptr_t key, Handle made) : Entry(key, &tag), tree(std::move(made)) {}

    static inline char tag;
    Handle tree;
  };

  Cache& cache_;
  Entries& entries_;
  std::size_t older_;  // How many references at the bottom of the stack in `entries_` are from the last evaluation.
};

}  // namespace detail
}  // namespace pleach::ag

// Mutable tables keyed by terms, which implement hash tables and indexed sets. They keep keys in insertion order.
//
// A term names a table by a handle: an integer too large for an immediate, so that it has a node. The reference count
// of that node shows when no term holds the handle any more, so a table that is never destroyed is still freed.
#include <algorithm>
#include <array>
#include <boost/unordered/unordered_flat_map.hpp>

#include "primitives/keys.hpp"

namespace pleach::internal::primitives {
namespace {

using detail::no_term;
using detail::retain;

class Table {
 public:
  struct Entry {
    Term key;
    Term value;
    std::uint64_t hash;
    std::int64_t index;  // How many keys were inserted before this one.
    bool is_removed = false;
  };

  explicit Table(Host& host)
      : host_(host),
        keys_(host.state<Keys>()),
        positions_(0, KeyHash(), KeyEqual{&host}),
        charge_(host.context().budget()) {
    count_memory();
  }
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

  [[nodiscard]] const Entry* find(Word key) const {
    const auto found = positions_.find(keys_.of(key));
    return found == positions_.end() ? nullptr : &entries_[found->second];
  }

  [[nodiscard]] const Entry* at(std::int64_t index) const {
    const auto found = std::ranges::lower_bound(entries_, index, {}, &Entry::index);
    return found != entries_.end() && found->index == index && !found->is_removed ? &*found : nullptr;
  }

  void put(Word term, Word value) {
    const Key key = keys_.of(term);
    const auto [found, is_new] = positions_.try_emplace(key, entries_.size());
    if (!is_new) {
      entries_[found->second].value = own(value);
      return;
    }
    entries_.push_back({own(term), own(value), key.hash, next_index_++});
    count_memory();
  }

  void remove(Word key) {
    const auto found = positions_.find(keys_.of(key));
    if (found == positions_.end()) return;
    Entry& entry = entries_[found->second];
    positions_.erase(found);
    entry = {own(empty_list), own(empty_list), 0, entry.index, true};
    if (entries_.size() > 2 * positions_.size() + 16) close_gaps();
  }

  void clear() {
    positions_ = Positions(0, KeyHash(), KeyEqual{&host_});
    entries_ = std::vector<Entry>();
    next_index_ = 0;
    count_memory();
  }

 private:
  using Positions = boost::unordered_flat_map<Key, std::size_t, KeyHash, KeyEqual>;

  void count_memory() {
    constexpr std::size_t index_overhead = 64;
    charge_.set(sizeof(Table) + index_overhead + entries_.capacity() * sizeof(Entry) +
                positions_.bucket_count() * (sizeof(Positions::value_type) + 1));
  }

  [[nodiscard]] Term own(Word term) const { return {host_.heap(), retain(term)}; }

  void close_gaps() {
    std::erase_if(entries_, [](const Entry& entry) { return entry.is_removed; });
    for (std::size_t i = 0; i < entries_.size(); ++i) positions_[{entries_[i].key.word(), entries_[i].hash}] = i;
  }

  Host& host_;
  Keys& keys_;
  std::vector<Entry> entries_;
  Positions positions_;
  std::int64_t next_index_ = 0;
  Charge charge_;
};

class Tables : public State {
 public:
  static constexpr Part part = Part::tables;

  explicit Tables(Host& host) : host_(host), registry_(host.heap(), create()) {
    host.heap().before_growing = [this] { free_dead_if_due(); };
  }
  Tables(const Tables&) = delete;
  Tables& operator=(const Tables&) = delete;
  ~Tables() override { host_.heap().before_growing = nullptr; }

  /// Makes an empty table, and returns a reference to its handle: the integer term by which the program names it.
  [[nodiscard]] Word create() {
    free_dead_if_due();
    const std::int64_t number = next_number_++;
    const Word handle = host_.integer(number);
    tables_.emplace(number, Named{Term(host_.heap(), retain(handle)), std::make_unique<Table>(host_)});
    by_age_.push_back(number);
    return handle;
  }

  /// The table with this handle, or null.
  [[nodiscard]] Table* find(Word handle) {
    if (handle == latest_.handle) return latest_.table;
    const auto found = tables_.find(as_integer(handle).value_or(0));
    if (found == tables_.end()) return nullptr;
    latest_ = {found->second.handle.word(), found->second.table.get()};
    return latest_.table;
  }

  [[nodiscard]] Term own_handle(Word handle) const { return tables_.at(*as_integer(handle)).handle; }
  [[nodiscard]] Word registry() const { return registry_.word(); }

  /// Frees the tables that no term refers to any more. The search visits every table, so it runs only when memory use
  /// has grown by enough to justify its cost.
  void free_dead_if_due() {
    constexpr std::size_t least_growth = std::size_t{64} << 10;
    constexpr std::size_t growth_for_each_table = 128;
    const Budget& budget = host_.context().budget();
    least_used_ = std::min(least_used_, budget.used());
    if (budget.used() < least_used_ + least_growth + growth_for_each_table * survivors_) return;
    // A table may hold the last reference to an older or a newer table, so they are visited in both orders.
    std::for_each(by_age_.rbegin(), by_age_.rend(), [&](std::int64_t number) { free_if_dead(number); });
    std::erase_if(by_age_, [&](std::int64_t number) { return free_if_dead(number); });
    survivors_ = by_age_.size();
    least_used_ = budget.used();
  }

 private:
  struct Named {
    Term handle;
    std::unique_ptr<Table> table;
  };

  /// The table that find() last returned, and the node of its own handle, which lives as long as the table does.
  struct Latest {
    Word handle = no_term;
    Table* table = nullptr;
  };

  /// Frees the table `number` if no term refers to it. Returns whether it is gone, now or since an earlier call.
  bool free_if_dead(std::int64_t number) {
    const auto found = tables_.find(number);
    if (found == tables_.end()) return true;
    if (!detail::is_unshared(found->second.handle.word())) return false;
    latest_ = {};
    tables_.erase(found);
    return true;
  }

  Host& host_;
  boost::unordered_flat_map<std::int64_t, Named> tables_;
  Latest latest_;
  std::int64_t next_number_ = 2'000'000'000'000'000'000;
  std::vector<std::int64_t> by_age_;
  std::size_t survivors_ = 0;   // How many tables survived the last search by free_dead_if_due().
  std::size_t least_used_ = 0;  // The lowest memory use since free_dead_if_due() last searched.
  Term registry_;
};

Word table_new(Host& host) { return host.state<Tables>().create(); }

/// Returns the handle of the table in which the Stratego library keeps the tables that have names.
Word table_registry(Host& host) { return retain(host.state<Tables>().registry()); }

Word table_get(Host& host, Word handle, Word key) {
  const Table* table = host.state<Tables>().find(handle);
  const Table::Entry* entry = table != nullptr ? table->find(key) : nullptr;
  return entry != nullptr ? retain(entry->value.word()) : no_term;
}

Word table_index(Host& host, Word handle, Word key) {
  const Table* table = host.state<Tables>().find(handle);
  const Table::Entry* entry = table != nullptr ? table->find(key) : nullptr;
  return entry != nullptr ? host.integer(entry->index) : no_term;
}

Word table_key_at(Host& host, Word handle, Word index) {
  const Table* table = host.state<Tables>().find(handle);
  const Table::Entry* entry = table != nullptr ? table->at(as_integer(index).value_or(-1)) : nullptr;
  return entry != nullptr ? retain(entry->key.word()) : no_term;
}

template <Term Table::Entry::*column>
Word table_column(Host& host, Word handle) {
  const Table* table = host.state<Tables>().find(handle);
  if (table == nullptr) return no_term;
  // Building the list may free the tables that no term refers to. `handle` may be just an equal integer, which does not
  // keep this table alive, so hold the original.
  const Term alive = host.state<Tables>().own_handle(handle);
  ListBuilder list(host.heap());
  for (const Table::Entry& entry : table->entries()) {
    if (!entry.is_removed) list.add(retain((entry.*column).word()));
  }
  return list.finish();
}

// These three change the table with the given `handle`, and return `handle`.

Word table_put(Host& host, Word handle, Word key, Word value) {
  Table* table = host.state<Tables>().find(handle);
  if (table == nullptr) return no_term;
  table->put(key, value);
  host.state<Tables>().free_dead_if_due();
  return retain(handle);
}

Word table_remove(Host& host, Word handle, Word key) {
  Table* table = host.state<Tables>().find(handle);
  if (table == nullptr) return no_term;
  table->remove(key);
  return retain(handle);
}

Word table_clear(Host& host, Word handle) {
  Table* table = host.state<Tables>().find(handle);
  if (table == nullptr) return no_term;
  table->clear();
  return retain(handle);
}

constexpr std::array table_listing = {
    primitive<table_new>("table_new", Effects::state),
    primitive<table_registry>("table_registry", Effects::state),
    primitive<table_get>("table_get", Effects::state),
    primitive<table_index>("table_index", Effects::state),
    primitive<table_key_at>("table_key_at", Effects::state),
    primitive<table_column<&Table::Entry::key>>("table_keys", Effects::state),
    primitive<table_column<&Table::Entry::value>>("table_values", Effects::state),
    primitive<table_put>("table_put", Effects::state),
    primitive<table_remove>("table_remove", Effects::state),
    primitive<table_clear>("table_clear", Effects::state),
};

}  // namespace

std::span<const Primitive> table_primitives() { return table_listing; }

}  // namespace pleach::internal::primitives

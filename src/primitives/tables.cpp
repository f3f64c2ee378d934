// Mutable tables keyed by terms, behind hash tables and indexed sets. They keep the order in which keys arrived.
//
// A term names a table by a handle: an integer so large that it takes a node. The count of that node tells when no
// term holds the handle any more, so a table that is never destroyed is still freed.
#include <algorithm>
#include <array>
#include <boost/unordered/unordered_flat_map.hpp>

#include "primitives/keys.hpp"

namespace pleach::primitives {
namespace {

using detail::keep;
using detail::no_term;

class Table {
 public:
  struct Entry {
    Term key;
    Term value;
    std::uint64_t hash;
    std::int64_t index;  // How many keys arrived before this one.
    bool is_removed = false;
  };

  explicit Table(Host& host) : host_(host), keys_(host.state<Keys>()), positions_(0, KeyHash(), KeyEqual{&host}) {}
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;
  ~Table() { clear(); }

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
    entries_.push_back({own(term), own(value), key.hash, arrivals_++});
    Budget& budget = host_.context().budget();
    budget.charge(entry_bytes);
    if (budget.exceeded()) host_.context().interrupt();
  }

  void remove(Word key) {
    const auto found = positions_.find(keys_.of(key));
    if (found == positions_.end()) return;
    Entry& entry = entries_[found->second];
    positions_.erase(found);
    entry = {own(empty_list), own(empty_list), 0, entry.index, true};
    host_.context().budget().refund(entry_bytes);
    if (entries_.size() > 2 * positions_.size() + 16) close_gaps();
  }

  void clear() {
    host_.context().budget().refund(positions_.size() * entry_bytes);
    positions_ = Positions(0, KeyHash(), KeyEqual{&host_});
    entries_ = std::vector<Entry>();
    arrivals_ = 0;
  }

 private:
  using Positions = boost::unordered_flat_map<Key, std::size_t, KeyHash, KeyEqual>;

  /// Both containers are about two thirds full.
  static constexpr std::size_t entry_bytes = (sizeof(Entry) + sizeof(Positions::value_type)) * 3 / 2;

  [[nodiscard]] Term own(Word term) const { return {host_.heap(), keep(term)}; }

  void close_gaps() {
    std::erase_if(entries_, [](const Entry& entry) { return entry.is_removed; });
    for (std::size_t i = 0; i < entries_.size(); ++i) positions_[{entries_[i].key.word(), entries_[i].hash}] = i;
  }

  Host& host_;
  Keys& keys_;
  std::vector<Entry> entries_;
  Positions positions_;
  std::int64_t arrivals_ = 0;
};

class Tables : public State {
 public:
  static constexpr Part part = Part::tables;

  explicit Tables(Host& host) : host_(host), registry_(host.heap(), create()) {}

  /// Returns a reference to the handle.
  [[nodiscard]] Word create() {
    if (++growth_ > 2 * tables_.size()) free_unreachable();
    const std::int64_t number = next_number_++;
    const Word handle = host_.integer(number);
    tables_.emplace(number, Named{Term(host_.heap(), keep(handle)), std::make_unique<Table>(host_)});
    return handle;
  }

  /// Null if that is no handle.
  [[nodiscard]] Table* find(Word handle) {
    const auto found = tables_.find(as_integer(handle).value_or(0));
    return found == tables_.end() ? nullptr : found->second.table.get();
  }

  [[nodiscard]] Word registry() const { return registry_.word(); }
  void note_growth() { ++growth_; }

 private:
  struct Named {
    Term handle;
    std::unique_ptr<Table> table;
  };

  void free_unreachable() {
    erase_if(tables_, [](const auto& named) { return detail::is_unshared(named.second.handle.word()); });
    growth_ = tables_.size();
  }

  Host& host_;
  boost::unordered_flat_map<std::int64_t, Named> tables_;
  std::int64_t next_number_ = 2'000'000'000'000'000'000;
  std::size_t growth_ = 0;  // The tables that outlived the last search, and the tables and entries made since.
  Term registry_;
};

Word table_new(Host& host) { return host.state<Tables>().create(); }

/// The table of the tables that have names.
Word table_registry(Host& host) { return keep(host.state<Tables>().registry()); }

Word table_get(Host& host, Word handle, Word key) {
  const Table* table = host.state<Tables>().find(handle);
  const Table::Entry* entry = table != nullptr ? table->find(key) : nullptr;
  return entry != nullptr ? keep(entry->value.word()) : no_term;
}

Word table_index(Host& host, Word handle, Word key) {
  const Table* table = host.state<Tables>().find(handle);
  const Table::Entry* entry = table != nullptr ? table->find(key) : nullptr;
  return entry != nullptr ? host.integer(entry->index) : no_term;
}

Word table_key_at(Host& host, Word handle, Word index) {
  const Table* table = host.state<Tables>().find(handle);
  const Table::Entry* entry = table != nullptr ? table->at(as_integer(index).value_or(-1)) : nullptr;
  return entry != nullptr ? keep(entry->key.word()) : no_term;
}

template <Term Table::Entry::*column>
Word table_column(Host& host, Word handle) {
  const Table* table = host.state<Tables>().find(handle);
  if (table == nullptr) return no_term;
  ListBuilder list(host.heap());
  for (const Table::Entry& entry : table->entries()) {
    if (!entry.is_removed) list.add(keep((entry.*column).word()));
  }
  return list.finish();
}

// These return the handle.

Word table_put(Host& host, Word handle, Word key, Word value) {
  Table* table = host.state<Tables>().find(handle);
  if (table == nullptr) return no_term;
  table->put(key, value);
  host.state<Tables>().note_growth();
  return keep(handle);
}

Word table_remove(Host& host, Word handle, Word key) {
  Table* table = host.state<Tables>().find(handle);
  if (table == nullptr) return no_term;
  table->remove(key);
  return keep(handle);
}

Word table_clear(Host& host, Word handle) {
  Table* table = host.state<Tables>().find(handle);
  if (table == nullptr) return no_term;
  table->clear();
  return keep(handle);
}

constexpr std::array table_listing = {
    primitive<table_new>("table_new", Effects::some),
    primitive<table_registry>("table_registry", Effects::some),
    primitive<table_get>("table_get", Effects::some),
    primitive<table_index>("table_index", Effects::some),
    primitive<table_key_at>("table_key_at", Effects::some),
    primitive<table_column<&Table::Entry::key>>("table_keys", Effects::some),
    primitive<table_column<&Table::Entry::value>>("table_values", Effects::some),
    primitive<table_put>("table_put", Effects::some),
    primitive<table_remove>("table_remove", Effects::some),
    primitive<table_clear>("table_clear", Effects::some),
};

}  // namespace

std::span<const Primitive> table_primitives() { return table_listing; }

}  // namespace pleach::primitives

// The tables of a program that has ended, in a form that another program can take over.
//
// A snapshot holds only the structure. The terms go into one list, so that copying the list preserves their sharing.
#pragma once

#include "primitives/host.hpp"
#include "term/children.hpp"

namespace pleach::internal::primitives {

class TablesSnapshot {
 public:
  /// Saves the tables that have names, and those whose handles are reachable from the list `roots`. Appends their keys
  /// and values to `terms`. The tables must not be used afterwards.
  TablesSnapshot(Host& host, Word roots, ListBuilder& terms);

  /// Recreates the tables in a program that has none yet. They get new handles, which replace the old ones within
  /// `copy`, a term whose nodes nothing else shares. `terms` must be part of `copy`.
  void restore(Host& host, Word copy, Children terms) const;

 private:
  struct Table {
    std::int64_t handle;
    std::vector<std::int64_t> indexes;  // The index of each entry. Its key and its value are in the terms.
    std::int64_t next_index;
  };

  std::vector<Table> tables_;  // The first is the registry of named tables.
};

}  // namespace pleach::internal::primitives

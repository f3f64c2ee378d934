// The tables of a program that has ended, in a form that another program can take over.
//
// A snapshot holds no terms. They go into one list that the caller keeps, so that copying it preserves their sharing.
#pragma once

#include "primitives/host.hpp"
#include "term/children.hpp"

namespace pleach::internal::primitives {

class TablesSnapshot {
 public:
  /// Saves the tables of `host` that have names, and those that are reachable from the terms in the list `roots`.
  /// Appends their keys and values to `terms`. The tables must not be used afterwards.
  TablesSnapshot(Host& host, Word roots, ListBuilder& terms);

  /// Recreates the tables in `host`, which has none yet. `terms` are copies of the terms that the constructor appended,
  /// and must be subterms of `copy`. The tables get new handles (the integers that name them), which overwrite the old
  /// ones in `copy`, so nothing else may share its nodes.
  void restore(Host& host, Word copy, Children terms) const;

 private:
  struct Table {
    std::int64_t handle;
    std::vector<std::int64_t> indexes;  // Each key's position in the order of insertion, counting removed keys.
    std::int64_t next_index;
  };

  std::vector<Table> tables_;  // The first is the registry of named tables.
};

}  // namespace pleach::internal::primitives

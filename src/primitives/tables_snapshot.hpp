// The tables that a program has left, in a form that another program can take over. It uses the tables' primitives.
//
// This holds only their structure. Their terms go into one list, so that what they share stays shared in a copy.
#pragma once

#include "primitives/host.hpp"
#include "term/children.hpp"

namespace pleach::internal::primitives {

class TablesSnapshot {
 public:
  /// Takes the tables that have names, and those whose handles lie within the list `roots`. Adds their keys and values
  /// to `terms`. The tables must not be used afterwards.
  TablesSnapshot(Host& host, Word roots, ListBuilder& terms);

  /// For a program that has no tables yet. The tables get new handles, which replace the old ones within `copy`, a term
  /// whose nodes nothing else shares. `terms` lies within `copy` too.
  void restore(Host& host, Word copy, Children terms) const;

 private:
  struct Table {
    std::int64_t handle;
    std::vector<std::int64_t> indexes;  // Of each entry, which has two terms.
    std::int64_t next_index;
  };

  std::vector<Table> tables_;  // The first is that of the names.
};

}  // namespace pleach::internal::primitives

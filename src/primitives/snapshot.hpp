// What a program has built up by its end: dynamic rules, tables, fresh names and random numbers.
//
// The shell compiles each line as a program of its own, which starts from the snapshot of the line before. A snapshot
// is a value, so to undo a line, or to run it again, is to go back to an earlier one.
#pragma once

#include "primitives/rule_sets_snapshot.hpp"
#include "primitives/tables_snapshot.hpp"

namespace pleach::internal::primitives {

class Snapshot {
 public:
  /// Takes the snapshot of a program that has ended with `result` and will not run again. The terms are copied to
  /// `home`, which must outlive the snapshot, or are shared with `earlier` if they are equal to its own. Throws Error.
  [[nodiscard]] static Snapshot take(Host& host, Word result, Context& home, const Snapshot* earlier);

  /// Gives the state to a program that has none yet, and returns its copy of `subject`, a term of `home`. Throws Error.
  [[nodiscard]] Term restore(Host& host, Word subject, Context& home) const;

  RuleSetsSnapshot rules;

 private:
  Snapshot(RuleSetsSnapshot rule_sets, TablesSnapshot tables, Term terms, Host& host);

  TablesSnapshot tables_;
  Term terms_;  // A list of two lists: the terms of the rules, and the terms of the tables.
  NameCounters name_counters_;
  std::vector<std::function<void(Host&)>> restorers_;
};

}  // namespace pleach::internal::primitives

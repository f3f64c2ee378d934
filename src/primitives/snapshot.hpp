// What a program has built up by its end: dynamic rules, tables, fresh names and random numbers.
//
// `pleach repl` compiles each line as a program of its own, which starts from the snapshot of the line before. A
// snapshot is a value, so a line is undone, or run again, by going back to an earlier snapshot.
#pragma once

#include "primitives/rule_sets_snapshot.hpp"
#include "primitives/tables_snapshot.hpp"

namespace pleach::internal::primitives {

class Snapshot {
 public:
  /// Takes the snapshot of the program in `host`, which has ended with `result` and will not run again. Its terms are
  /// copied to `home`, which must outlive the snapshot. If `earlier` is not null and holds equal terms, the two
  /// snapshots share them. Throws Error.
  [[nodiscard]] static Snapshot take(Host& host, Word result, Context& home, const Snapshot* earlier);

  /// Gives the saved state to the program in `host`, which has none yet. Also copies `subject`, a term of `home`, into
  /// that program, and returns the copy. Throws Error.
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

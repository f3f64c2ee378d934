// All that an entry can change. It is a value, so the shell undoes an entry by going back to an earlier one.
#pragma once

#include "primitives/snapshot.hpp"

namespace pleach::internal::repl {

struct Definition {
  std::string name;
  std::string key;  // A later definition with the same key takes its place.
  Source text;

  /// If there are any, this is a line that has run. It is kept for the text of these dynamic rules, which it defined.
  std::vector<std::string> dynamic_rules = {};
};

using Definitions = std::vector<Definition>;

struct State {
  std::optional<Term> term;
  Definitions definitions;
  std::shared_ptr<const primitives::Snapshot> snapshot;  // Null until a strategy has run.

  [[nodiscard]] State with_term(Term next) const { return {std::move(next), definitions, snapshot}; }

  /// Drops the definitions and the dynamic rules of this name. False if there were none.
  bool forget(const std::string& name);
  void forget_all();

  /// Drops the lines whose dynamic rules are all gone.
  void drop_spent_lines();
};

}  // namespace pleach::internal::repl

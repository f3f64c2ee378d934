// Everything that an input at the prompt can change. It is a value, so `:undo` simply restores an earlier one.
#pragma once

#include "primitives/snapshot.hpp"

namespace pleach::internal::repl {

struct Definition {
  std::string name;
  std::string key;  // A later definition with the same key replaces this one.
  Source text;

  /// If not empty, `text` is a strategy that has run and defined the dynamic rules with these names. Their code is in
  /// `text`, so it is compiled along with each later input.
  std::vector<std::string> dynamic_rules = {};
};

using Definitions = std::vector<Definition>;

struct State {
  std::optional<Term> term;
  Definitions definitions;
  std::shared_ptr<const primitives::Snapshot> snapshot;  // The tables and dynamic rules. Null until a strategy has run.

  [[nodiscard]] State with_term(Term next) const { return {std::move(next), definitions, snapshot}; }

  /// Drops the definitions and the dynamic rules of this name. Returns false if there were none.
  bool forget(const std::string& name);
  void forget_all();

  /// Drops each of `definitions` that was kept only for its `dynamic_rules`, if none of those is still defined.
  void drop_spent_lines();
};

}  // namespace pleach::internal::repl

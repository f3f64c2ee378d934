// A language's `places`, by the kind of the parent: what may stand there without brackets.
#pragma once

#include "codemod/fit/walk.hpp"

namespace pleach::internal::codemod {

/// A node that may need brackets, with the nodes round it.
struct Candidate {
  Word term;
  Word parent;
  Word grandparent;  // The parent again, if it has none.
  Word owner;        // The node whose place the restriction belongs to.
};

using Condition = bool (*)(const Candidate&, Walk&);

struct Restriction {
  struct Subject {
    KindId kind;
    std::vector<std::string_view> signs;
  };

  std::vector<Subject> subjects;  // Empty for any expression.
  std::vector<KindId> through;
  Reach reach;
  Condition condition;
  std::string_view brackets;  // Empty for an exception: a prefix operator that may stand here whatever its level.
  bool is_for_any_expression;

  [[nodiscard]] bool concerns(KindId kind, const Kind& facts, std::string_view sign) const;
};

/// Where a child stands in its parent.
struct Position {
  int slot;
  bool is_first;
  bool is_last;
  std::string_view parent_sign;
};

struct Place {
  enum class Part : std::uint8_t { any, slot, first, last };

  Part part;
  int slot;
  std::vector<std::string_view> signs;
  Level level;
  const Restriction* restriction;  // Null if it has a level.

  [[nodiscard]] bool holds(const Position& position) const;
};

class Places {
 public:
  explicit Places(const Language& language);

  [[nodiscard]] std::span<const Place> in(KindId parent) const { return by_parent_[parent]; }

 private:
  std::deque<Restriction> restrictions_;
  std::vector<std::vector<Place>> by_parent_;
};

/// Made when they are first needed.
[[nodiscard]] const Places& places_of(const Language& language);

}  // namespace pleach::internal::codemod

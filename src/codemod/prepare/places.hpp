// The `places` of a language's .toml file, indexed by the kind of the parent. They say which children may stand where
// without brackets.
#pragma once

#include "codemod/prepare/walker.hpp"

namespace pleach::internal::codemod {

/// A node that may need brackets, with its ancestors.
struct Candidate {
  Word term;
  Word parent;
  Word grandparent;  // An empty list if there is none.
  Word owner;        // The ancestor whose kind has the Restriction that is being checked.
};

using Condition = bool (*)(const Candidate&, ResultWalker&);

struct Restriction {
  struct Subject {
    KindId kind;
    std::vector<std::string_view> tokens;
  };

  /// The kinds that the restriction applies to. If empty, it applies to any expression.
  std::vector<Subject> subjects;
  std::vector<KindId> through;
  Reach reach;
  Condition condition;
  /// The brackets to add, such as "()". If empty, this is an exemption: the prefix operators in `subjects` may stand
  /// here without brackets, whatever their precedence.
  std::string_view brackets;

  [[nodiscard]] bool concerns(KindId kind, const Kind& facts, std::string_view op) const;
};

/// Where a child stands in its parent.
struct Position {
  int slot;
  bool is_first;
  bool is_last;
  std::string_view parent_token;
};

struct Place {
  enum class Part : std::uint8_t { any, slot, first, last };

  Part part;
  int slot;
  std::vector<std::string_view> tokens;
  Level level;
  const Restriction* restriction;  // Null if this Place requires the precedence `level` instead.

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

/// Returns the Places of a language, which are built on first use. It is safe to call from any thread.
[[nodiscard]] const Places& places_of(const Language& language);

}  // namespace pleach::internal::codemod

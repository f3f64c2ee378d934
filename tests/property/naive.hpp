// Rewriting by the definition, on plain trees. It shares no code with pleach, and is the judge of all of it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace naive {

struct Tree {
  std::string name;  // A variable starts with a capital.
  std::vector<Tree> arguments = {};

  [[nodiscard]] bool is_variable() const { return name[0] >= 'A' && name[0] <= 'Z'; }
  bool operator==(const Tree&) const = default;
};

enum class Relation { equal, unequal, match };

struct Condition {
  Relation relation;
  Tree left;
  Tree right;
};

struct Rule {
  Tree left;
  Tree right;
  std::vector<Condition> conditions = {};
};

/// f(a,b)
[[nodiscard]] std::string text(const Tree& tree);

/// Nothing if that takes too much work.
[[nodiscard]] std::optional<Tree> normal_form(const std::vector<Rule>& rules, const Tree& tree, bool outermost);

}  // namespace naive

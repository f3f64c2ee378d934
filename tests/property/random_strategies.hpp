// Random Stratego programs, and the plainest interpreter for them.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace pleach::internal::random_strategies {

struct Case {
  std::string input;                  // For `main`.
  std::optional<std::string> result;  // Nothing if a `with` ends the program.
};

struct Sample {
  std::string text;  // A module that imports nothing.
  std::vector<Case> cases;
};

[[nodiscard]] Sample generate(unsigned seed);

}  // namespace pleach::internal::random_strategies

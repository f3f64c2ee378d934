// Narrows down the left sides that a new one may overlap with, so that not every pair of them is compared.
//
// A position is a path from the root, with the symbols on it. Left sides can meet only if, at each position where one
// has a symbol, the other has it too, or is open there or above: has a hole, a variable or something else.
#pragma once

#include <map>
#include <tuple>

#include "stratego/dynamic/left_side.hpp"

namespace pleach::internal::stratego::dynamic {

class LeftSideIndex {
 public:
  /// Adds the pattern as `id`. Returns, in order, ids that include those of all the patterns that it may meet.
  std::vector<std::size_t> add(const Node& pattern, std::size_t id, const Vocabulary& vocabulary);

 private:
  struct Position;
  using Ids = std::vector<std::size_t>;
  using Symbol = std::tuple<Kind, std::string, std::int64_t, std::size_t>;

  struct Branch {
    Ids patterns;
    std::vector<Position> arguments;
  };

  struct Position {
    Ids open;
    std::map<Symbol, Branch> branches;
  };

  class Insertion;

  Position root_;
  Ids all_;
};

}  // namespace pleach::internal::stratego::dynamic

// Narrows down the left sides that a new one may overlap with, so that not every pair of them is compared.
//
// A position is a path from the root, together with the symbols on it. A pattern is *open* at a position if it has no
// plain symbol there, but a hole or a variable, say. Two patterns can overlap only if, wherever one has a symbol, the
// other has the same symbol or is open there or above.
#pragma once

#include <map>
#include <tuple>

#include "stratego/dynamic/left_side.hpp"

namespace pleach::internal::stratego::dynamic {

class LeftSideIndex {
 public:
  /// Adds a left side under `id`. Returns the sorted ids of all left sides that it may overlap with, and perhaps more.
  std::vector<std::size_t> add(const Node& pattern, std::size_t id, const TermNames& term_names);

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

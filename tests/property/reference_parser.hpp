// A plain scannerless parser, as the reference for the fast one. It tries every way to divide the characters of a text
// among the symbols of every production. It has no tokens, no tables and no stack, and it hands priorities down from
// the root where the fast parser hands them up. It knows nothing of layout constraints.
#pragma once

#include <map>
#include <set>

#include "sdf/grammar/grammar.hpp"

namespace pleach::internal::test {

class ReferenceParser {
 public:
  using Readings = std::set<std::string>;

  ReferenceParser(const sdf::Grammar& grammar, std::string text) : grammar_(grammar), text_(std::move(text)) {}

  /// The ATerm text of each reading by the start symbols. Nothing if a symbol may derive itself, or there are
  /// thousands.
  std::optional<Readings> readings();

 private:
  using Barred = std::set<sdf::ProductionId>;

  struct Goal {
    sdf::SymbolId symbol;
    std::size_t begin;
    std::size_t end;
    Barred root = {};
    Barred left_edge = {};
    Barred right_edge = {};

    bool operator<(const Goal& other) const {
      return std::tie(symbol, begin, end, root, left_edge, right_edge) <
             std::tie(other.symbol, other.begin, other.end, other.root, other.left_edge, other.right_edge);
    }
  };

  struct GiveUp {};

  const Readings& solve(const Goal& goal);
  Readings by_productions(const Goal& goal);
  /// The terms of the symbols of `production` from number `index` on, with a comma before each.
  Readings rest_of(const sdf::Production& production, std::size_t index, std::size_t at, const Goal& goal);

  const sdf::Grammar& grammar_;
  std::string text_;
  std::map<Goal, std::optional<Readings>> known_;
};

}  // namespace pleach::internal::test

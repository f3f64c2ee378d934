// How a run tells what its rules do, for traces, profiles and explanations.
//
// A watched program is compiled apart from the plain one, with calls at the sites of the rules as they are written. So
// a plain run pays nothing, and no optimisation can change what a watched one reports.
//
// Events nest: each enter() is closed by one succeed() or fail(), unless the run is cut short. Terms are borrowed.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "support/source_file.hpp"
#include "term/symbols.hpp"

namespace pleach::internal::trace {

using SiteId = std::uint32_t;

struct PatternNode {
  enum class Kind : std::uint8_t {
    wildcard,
    variable,     // With a part, it is `x@part`.
    word,         // A constant or a small integer.
    literal,      // An index into the program's literals.
    application,  // A symbol that has arguments.
  };

  Kind kind;
  Word value = 0;
  std::uint32_t parts = 0;
  Span span = {};
};

/// In prefix order.
using Pattern = std::vector<PatternNode>;

enum class Role : std::uint8_t {
  // Attempts.
  rule,
  strategy,  // One definition `name = ...`.
  lookup,    // Of the dynamic rules that hold for a term.

  // The parts of an attempt, of which a failure is the attempt's.
  left_side,
  condition,  // Or a step of a strategy.
  right_side,

  // Where in the whole term the work goes on.
  aside,       // On a term of its own, which is no part of it.
  traversal,   // Among the children of the term.
  child,       // At `index`.
  next_child,  // The one after the last.
  tail,        // The rest of a list.

  // Where the run may go back to an earlier term. These are no attempts of the user's, and so count as places.
  alternative,  // Number `index` of a choice, which has a later one.
  round,        // Of a fixed point over dynamic rules.
  round_test,   // Follows a round, and gives 1 if there will be another.
};

struct Site {
  Role role;
  Span span = {};
  std::string name = {};
  std::uint32_t index = 0;
  Pattern left = {};

  /// For an alternative: each attempt that its choice can begin with, and the last alternative that does.
  std::shared_ptr<const std::map<SiteId, std::uint32_t>> rivals = {};

  [[nodiscard]] bool is_attempt() const { return role <= Role::lookup; }
  [[nodiscard]] bool is_place() const { return role >= Role::aside; }
};

class Watcher {
 public:
  virtual ~Watcher() = default;

  /// Round the work on one input. No end() follows if the run fails.
  virtual void begin(Word input) = 0;
  virtual void end(Word result) = 0;

  virtual void enter(SiteId site, Word term) = 0;
  virtual void succeed(Word result) = 0;

  /// `on` is the term on which a strategy's failure began, or the normal forms that a rewrite rule's condition
  /// compared.
  virtual void fail(std::span<const Word> on) = 0;

  /// The variable at this node of the left side that was just entered has a value already.
  virtual void bound(std::uint32_t node, Word value) = 0;

  /// After end(): the run is about to fail because of the subterm of its result at this path.
  virtual void reject(std::span<const std::uint32_t> path) = 0;

  /// The program has written this to stderr.
  virtual void logged(std::string_view text) = 0;
};

/// What a program is to tell of.
enum class Detail : std::uint8_t { nothing, attempts, places };

}  // namespace pleach::internal::trace

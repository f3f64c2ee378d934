// The events by which a run reports what its rules do, for traces, profiles and explanations.
//
// A watched program is compiled separately from the plain one, with calls inserted at *sites* in the rules as they are
// written. So a plain run pays nothing, and no optimisation can change what a watched one reports.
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
    variable,     // With one subpattern, it is the as-pattern `x@pattern`.
    word,         // A constant or a small integer.
    literal,      // An index into the program's literals.
    application,  // A symbol that has arguments.
  };

  Kind kind;
  Word value = 0;
  std::uint32_t parts = 0;
  Span span = {};
};

/// The left side of a rule, with its nodes in prefix order.
using Pattern = std::vector<PatternNode>;

enum class Role : std::uint8_t {
  // "Attempts": the sites that a trace shows as being tried.
  rule,
  strategy,  // One definition `name = ...`.
  lookup,    // A lookup of the dynamic rules that are defined for a term.

  // The parts of a rule or strategy that is being tried. If one fails, so does the rule or strategy.
  left_side,
  condition,  // Also used for a step of a strategy.
  right_side,

  // Places: sites that track which part of the whole term is being worked on.
  side_term,   // Work on a separate term, as in a `where`, whose result does not go into the whole term.
  traversal,   // A traversal of the children of the current term.
  child,       // The child at `index`.
  next_child,  // The child after the one that was visited last.
  tail,        // The rest of a list.

  // Sites where the run may backtrack to an earlier term. Site::is_place() counts them with the group above.
  alternative,  // Alternative number `index` of a choice. The last alternative has no site.
  round,        // One iteration of a fixed point over dynamic rules.
  round_test,   // Follows such an iteration. Its result is 1 if there will be another.
};

struct Site {
  Role role;
  Span span = {};
  std::string name = {};
  std::uint32_t index = 0;
  Pattern left = {};

  /// Only for Role::alternative. The keys are the sites of the rules and strategies that any alternative of the same
  /// choice can try first. Each maps to the index of the last alternative that can.
  std::shared_ptr<const std::map<SiteId, std::uint32_t>> competing_attempts = {};

  [[nodiscard]] bool is_attempt() const { return role <= Role::lookup; }
  [[nodiscard]] bool is_place() const { return role >= Role::side_term; }
};

class Watcher {
 public:
  virtual ~Watcher() = default;

  /// begin() and end() are called before and after the work on one input. end() is not called if the run fails.
  virtual void begin(Word input) = 0;
  virtual void end(Word result) = 0;

  virtual void enter(SiteId site, Word term) = 0;
  virtual void succeed(Word result) = 0;

  /// Reports that the innermost open site has failed. `on` holds the term on which a strategy's failure began, or the
  /// normal forms that a rewrite rule's condition compared.
  virtual void fail(std::span<const Word> on) = 0;

  /// Reports that a variable of the left side just entered already has `value`. `node` is its index in the Pattern.
  virtual void bound(std::uint32_t node, Word value) = 0;

  /// Reports, after end(), that the run is about to fail because of the subterm at `path` in its result.
  virtual void reject(std::span<const std::uint32_t> path) = 0;

  /// Reports that the program has written `text` to stderr.
  virtual void logged(std::string_view text) = 0;
};

/// Which sites a program is compiled to report: none; rules and strategies being tried, with their parts; or also those
/// that track the position in the whole term (see Role).
enum class Detail : std::uint8_t { nothing, attempts, places };

}  // namespace pleach::internal::trace

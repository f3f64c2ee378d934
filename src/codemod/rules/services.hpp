// The operations that a lowered program calls at run time, through the primitive `call_external`: matching and building
// quotations, and the built-in strategies for source code.
#pragma once

#include <deque>

#include "codemod/quote/build.hpp"

namespace pleach::internal::codemod {

struct Service {
  enum class Kind : std::uint8_t {
    /// Matches a quotation. Takes [term, previous result if any], and returns [choices, [groups, run...], values...],
    /// whose parts are the members of Solution in quote/match.hpp.
    match,
    build,  // Takes [redex, [groups, run...], values...] (see BuildInputs), and returns the built term.
    /// Takes [redex, [groups, run...], result], and returns the result with what the `matches` of its rule left out.
    carry_over,
    report,         // Takes [term], and records it as a result of the search.
    start_attempt,  // Takes the node that a lint rule is about to be tried on.
    finding,        // Takes [redex, [groups, run...], result, values of the message's variables...].
    was_refused,    // Takes [term], and returns it if this attempt has built a result that cannot stand in the file.
    reach,          // Records, for `--why`, that a rule has got as far as `span`.
    forget_renames,

    // The rest are strategies that users call. Each takes [term] or [term, argument].
    source_text,
    is_expression,
    is_statement,
    declaration,
    references,
    qualified_name,
    is_local,
    is_parameter,
    fresh_name,
    rename,
    parent,
    ancestors,
    matches,
    gathered,
  };

  Kind kind;
  Template quoted = {};
  bool is_window = false;
  bool reports = false;                   // Whether each match is recorded as a result of the search.
  bool is_left_side = false;              // Whether the match is of the whole term that its rule is applied to.
  std::vector<std::size_t> matches = {};  // Indices into Services::all.
  std::size_t rule = 0;                   // An index into Services::lint_rules or Services::definitions.
  Span span = {};
};

/// A definition that `@error`, `@warning` or `@note` stands before.
struct LintRule {
  std::string name;
  std::string severity;
  Span span;
  std::string written_message;
  std::vector<std::string> message;  // The texts before, between and after its variables.
  std::string entry;                 // The strategy that tries it on each term of a list.
  const Quotation* left = nullptr;   // The pattern that it starts with, if any.
};

/// A top-level definition, for `--why`.
struct DefinitionOutline {
  Span name;
  const Quotation* left = nullptr;

  [[nodiscard]] bool is_at(const Span& start) const { return name.file == start.file && name.offset == start.offset; }
};

struct Services {
  std::deque<Quotation> quotations;
  std::deque<std::vector<Using>> usings_by_module;
  std::vector<Using> usings;  // Those of all modules.
  std::vector<Service> all;
  std::vector<LintRule> lint_rules;
  std::vector<DefinitionOutline> definitions;
  bool has_gather = false;
};

}  // namespace pleach::internal::codemod

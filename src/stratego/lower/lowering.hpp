// Lowers one function by partial evaluation: it runs the strategy on terms that are known only in part.
//
// What is known is decided here and leaves no code: a call of a small strategy becomes its body, and a match on a term
// that was just built or matched uses the parts that are already in variables. The members are defined in the files
// that the comments below name.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <functional>
#include <span>

#include "stratego/lower/instances.hpp"

namespace pleach::internal::stratego::lower {

using core::Strategy;
using core::Term;

/// The term with which a strategy succeeds. Absent if no path continues: all have failed, or have returned already.
using Outcome = std::optional<Operand>;

class Lowering {
 public:
  Lowering(Instances& instances, PathBuilder& code)
      : instances_(instances), unit_(instances.unit), passes_(instances.settings.passes), code_(code) {}

  /// Writes the function for `instance`. For `is_quiet`, see Instances::require_trace().
  void write(Instance instance, bool is_quiet);

  /// Returns the shape that a pattern's root tests for. Returns nothing unless it is a constant or an application.
  [[nodiscard]] static std::optional<ir::Shape> shape_of(const Term& pattern);
  [[nodiscard]] static bool is_plain_choice(const Strategy& strategy);

 private:
  /// An activation of a definition, with the values of its variables: the one being lowered, or one inlined into it.
  struct Frame {
    const core::Definition* definition;
    RuleId called_at = no_rule;
    std::size_t depth = 0;
    boost::unordered_flat_map<core::VariableId, Operand> variables = {};
    std::map<core::DefinitionId, Value> parameters = {};
    boost::unordered_flat_map<const Strategy*, RuleId> sites = {};
  };

  struct With {
    RuleId site;
    Operand term;
  };

  /// Where a failure goes: to `label`, or else out of the function. Leaving the function inside a `with` aborts the
  /// run.
  struct Failure {
    Label* label = nullptr;
    const With* with = nullptr;
    std::size_t open_sites = 0;  // How many `watched` strategies the failure exits. Each reports it to the trace.
    bool is_rethrown = false;    // The code at `label` may pass this failure on, and not recover from it.
    bool is_quiet = false;       // The failure leaves the function, and each caller recovers from it.

    // These are set within one alternative of a choice; see failures.cpp.
    std::optional<Operand> has_matched = {};  // A slot, filled once an alternative has matched and then failed.
    // Where to go if the alternative's first pattern does not match. Null in the last one.
    Label* on_mismatch = nullptr;

    /// Whether the failure may be reported to the user, and so must be recorded in the stack trace.
    [[nodiscard]] bool is_traced() const { return label == nullptr ? !is_quiet : is_rethrown; }
  };

  /// Writes the code that ends a successful path, given the path's result.
  using Finish = std::function<void(Operand)>;

  /// The context in which a strategy is lowered.
  struct Place {
    Frame* frame;
    Failure failure = {};
    const Finish* finish = nullptr;  // Set in tail position. Each branch of a choice then ends itself by calling it.
    bool is_guard = false;           // Set at the start of an alternative of a choice, where rules are worth inlining.
  };

  struct Call {
    Value callee;
    std::vector<Value> strategies = {};
    Operands terms = {};
  };

  struct Alternative {
    const Strategy* guard;
    const Strategy* then;  // What runs after the guard has succeeded. Null for `id`.
    Frame* frame;
    const Term* pattern;   // The pattern that the guard starts by matching, or null.
    Outcome subject = {};  // What the pattern tests, if that is not the current term.
  };

  /// A choice that is being lowered.
  struct Choice {
    const Strategy& strategy;
    Operand term;
    const Place& place;
    Label join;
    std::vector<core::VariableId> bound = {};
    std::deque<Frame> frames = {};
  };

  using Tests = std::vector<std::pair<Operand, ir::Shape>>;
  struct Occurrence {
    const Term* variable;
    Operand term;
  };

  /// The state for lowering one function of an `innermost(s)` that is fused with its rules; see innermost.cpp.
  struct Innermost {
    const Instance& instance;
    Frame& frame;
    Roots& roots;
    std::optional<Operand> redex = {};  // The term to rewrite. Absent if the function takes its arguments instead.
    std::set<ir::Var> normal = {};      // Terms that are known to be in normal form.
    std::vector<core::DefinitionId> open = {};  // The definitions that gather_rules() is inside.
  };
  using NormalForms = std::map<ir::Var, Operand>;

  // lowering.cpp
  Outcome lower(const Strategy& strategy, Operand term, const Place& place);
  Outcome sequence(const Strategy& strategy, Operand term, const Place& place);
  RuleId site(const Strategy& strategy, Frame& frame);
  void return_with(Operand term) { code_.leave({ir::Exit::Kind::result, {term}}); }

  // primitives.cpp
  Outcome call_primitive(const Strategy& strategy, Operand term, const Place& place);
  Outcome primitive(const primitives::Primitive& which, Operands arguments, const Strategy& at, Operand term,
                    const Place& place);
  Operand unchecked_primitive(std::string_view name, Operands arguments);
  [[nodiscard]] const std::string* known_string(Operand term) const;
  [[nodiscard]] std::optional<Term> known_term(Operand term, std::size_t depth) const;
  [[nodiscard]] Operands spread(Operand list) const;

  // failures.cpp
  void fail(const Strategy& at, Outcome begun_on, const Place& place);
  void mismatch(const Strategy& at, Operand term, const Place& place);
  void pass_on_failure(Outcome begun_on, const Failure& failure);
  Operand checked(Operand result, bool may_abort, const Strategy& at, Outcome begun_on, const Place& place);
  [[nodiscard]] const Strategy* cleanup_of(const Strategy& choice) const;
  [[nodiscard]] bool reads_trace(const Strategy& cleanup) const;
  void clean_up(const Strategy& cleanup, Operand term, const Place& place);

  // calls.cpp
  [[nodiscard]] Value value_of(core::DefinitionId id, const Frame& frame) const;
  [[nodiscard]] Call call_of(const Strategy& call, const Frame& frame) const;
  [[nodiscard]] Frame frame_for(Call call) const;
  Frame inlined_frame(Call call, const Strategy& at, Frame& caller);
  [[nodiscard]] bool inlines(const Call& call, const Strategy& at, const Place& place,
                             bool is_on_built_term = false) const;
  Outcome run_body(Operand term, const Place& place);
  Outcome call(const Strategy& strategy, Operand term, const Place& place);
  Outcome apply(Call call, const Strategy& at, Operand term, const Place& place);
  Outcome traverse(const Strategy& strategy, Operand term, const Place& place);
  Operand call_function(ir::Op op, Instance instance, Operands arguments, const Operands& terms, bool is_traced);
  void generalise(Instance& instance, Operands& held);
  void make_closure(Value& value, Operands& held);
  void keep_alive(const Operands& arguments, Operands held);

  // choices.cpp
  [[nodiscard]] bool merges() const;
  Outcome choose(const Strategy& strategy, Operand term, const Place& place);
  void expand(const Strategy& guard, Frame& frame, std::deque<Frame>& frames, std::vector<Alternative>& into);
  [[nodiscard]] Alternative alternative(const Strategy& guard, const Strategy* then, Frame& frame) const;
  bool open_tests(const Term* pattern, Operand term, Tests& tests) const;
  void try_in_turn(std::span<const Alternative> alternatives, Failure otherwise, Choice& choice);
  void try_one(const Alternative& alternative, Failure otherwise, Choice& choice);
  void dispatch(Operand term, std::span<const Alternative> alternatives, std::span<const Tests> tests,
                Failure otherwise, Choice& choice);

  // terms.cpp
  [[nodiscard]] static std::optional<ir::Shape> test_for(const Term& pattern);
  [[nodiscard]] std::optional<ir::Shape> string_key(std::uint32_t literal) const;
  PathBuilder::Branches compare_with_literal(Operand term, std::uint32_t literal);
  Outcome match(const Strategy& strategy, Operand term, const Place& place);
  bool fits(const Term& pattern, Operand term, std::vector<Occurrence>& occurrences, const std::function<void()>& miss);
  bool are_equal(Operand left, Operand right, const std::function<void()>& miss);
  std::optional<Operands> build_all(const Strategy& strategy, Operand term, const Place& place);
  Outcome build(const Term& built, const Strategy& at, Operand term, const Place& place);
  [[nodiscard]] bool is_ground(const Term& term);
  bool check_tail(Operand tail, const Strategy& at, const Place& place);
  Outcome update(const Strategy& strategy, Operand term, const Place& place);

  // innermost.cpp
  [[nodiscard]] bool is_pure(const Value& value) const;
  [[nodiscard]] bool fuses(const Instance& instance) const;
  void write_innermost(const Instance& instance, Frame& frame, const Operands& given);
  void gather_rules(const Strategy& rules, Frame& frame, std::deque<Frame>& frames, std::vector<Alternative>& into);
  [[nodiscard]] bool is_own_innermost(const Call& call) const;
  [[nodiscard]] bool is_rewritten(ir::Shape shape) const;
  [[nodiscard]] bool is_part_of_normal_form(Operand term) const;
  Operand normal_form(Operand term);
  Operand normal_form(Operand term, NormalForms& known);
  Operand with_normal_elements(Operand list, NormalForms& known);
  Operand call_innermost(Role role, const Operands& given, std::optional<ir::Shape> root = {});

  // watching.cpp
  void notify(std::string_view event, Operands arguments);
  Outcome watched(const Strategy& strategy, Operand term, const Place& place);
  void notify_bound(const Term& pattern, const Frame& frame);

  Instances& instances_;
  const core::Unit& unit_;
  ir::Passes passes_;
  PathBuilder& code_;
  std::size_t inlined_cost_ = 0;
  std::optional<Innermost> innermost_;
  boost::unordered_flat_map<const Term*, std::size_t> closed_sizes_;
};

}  // namespace pleach::internal::stratego::lower

// The functions that a program is lowered to.
//
// A strategy argument is usually known at the call. The callee is then specialised for it, and gets what the strategy
// has captured as plain arguments: `bottomup(try(R))` becomes one recursive function. A strategy is passed as a closure
// only if it is not known, or if specialising would make too many copies.
#pragma once

#include <map>
#include <set>

#include "ir/compile.hpp"
#include "stratego/lower/path_builder.hpp"
#include "stratego/lower/traits.hpp"

namespace pleach::internal::stratego::lower {

/// A strategy as a compile-time value in the function being lowered: a known definition with what it has captured, or
/// else a run-time closure.
struct Value {
  std::optional<core::DefinitionId> definition = {};  // Absent for a closure, which is operands[0].
  Operands operands = {};                             // The captured variables: a term or a slot for each.
  std::vector<Value> strategies = {};                 // The values of the captured strategy parameters.

  /// Returns 1 plus the number of strategies that this one has captured, at any depth.
  [[nodiscard]] std::size_t size() const;
  bool operator==(const Value&) const = default;

  /// Visits all captured operands, in the order in which a call passes them.
  template <typename Self, typename Visit>
  static void for_each_operand(Self& value, const Visit& visit) {
    for (auto& operand : value.operands) visit(operand);
    for (auto& captured : value.strategies) for_each_operand(captured, visit);
  }
};

/// What a generated function is for. Except for `closure`, its parameters are the current term, then the variables that
/// its strategies have captured, then the term arguments.
enum class Role : std::uint8_t {
  body,             // An ordinary call.
  innermost_step,   // For `innermost` (see innermost.cpp): rewrites a term whose children are in normal form.
  all_visitor,      // The strategy that `all` applies to each child, which it owns.
  failing_visitor,  // The strategy that `one` or `some` applies to a child, which it borrows.
  closure,  // A closure's code. It takes the closure, the term, a closure for each strategy argument, and terms.
};

/// A callee together with the strategy arguments that it is specialised for. Instances that differ only in their
/// captured operands share one function.
struct Instance {
  Role role;
  Value callee;
  std::vector<Value> arguments = {};
  // Set on an `innermost_step` for a single symbol, which takes that symbol's arguments in place of a term.
  std::optional<ir::Shape> root = {};

  template <typename Self, typename Visit>
  static void for_each_operand(Self& instance, const Visit& visit) {
    Value::for_each_operand(instance.callee, visit);
    for (auto& argument : instance.arguments) Value::for_each_operand(argument, visit);
  }
};

/// The root shapes of the terms that a set of rules can rewrite. Absent if some rule may match any root.
using Roots = std::optional<std::set<ir::Shape>>;

struct Settings {
  ir::Passes passes;
  bool counts_steps = false;  // Each named strategy starts with the primitive `count_step`.
};

/// Lowers a whole program. It creates one IR function for each Instance, and holds the tables that all of them share.
class Instances {
 public:
  Instances(const core::Unit& lowered, Settings chosen);

  const core::Unit& unit;
  const std::vector<Traits> traits;
  const Settings settings;

  /// Lowers the entry points, and every function that they need.
  [[nodiscard]] ir::Module run() &&;

  /// Whether the instance already has a function, or the limits on specialisation allow one more.
  [[nodiscard]] bool has_room_for(const Instance& instance) const;

  /// Returns the instance's function, and adds it if it is new. run() writes its code later.
  ir::FunctionId function_for(const Instance& instance);

  /// Notes that a failure of the function may be reported to the user. Until then the function is *quiet*: its failures
  /// are always caught, so it records no stack trace for them, and does not keep the term on which it failed.
  void require_trace(ir::FunctionId function);

  /// Returns how many parameters of the instance's function stand for the current term: one or, if `instance.root` is
  /// set, the arity of that symbol.
  [[nodiscard]] std::size_t term_count(const Instance& instance) const;

  /// Returns the root shapes that the rules `s` of an instance of `innermost(s)` can rewrite. They are filled in when
  /// the `innermost_step` function for an unknown symbol is lowered.
  Roots& roots_of(const Instance& instance) {
    return roots_[key_of({Role::innermost_step, instance.callee, instance.arguments})];
  }

  using Guards = std::vector<const core::Strategy*>;

  /// If `rules` has the form `a <+ b <+ ...`, returns those alternatives that may match a term with this `root`, in
  /// order. With no `root`, returns them all.
  [[nodiscard]] std::optional<Guards> guards_for(const core::Strategy& rules, std::optional<ir::Shape> root);

  RuleId add_site(RuleSite site);
  ir::PrimitiveId primitive_index(const primitives::Primitive& primitive);

  /// Returns the index of a variable-free term among the program's ground terms, and adds it if it is new.
  ir::GroundId ground_index(const core::Term& term);

 private:
  using Key = std::vector<std::uint32_t>;

  struct IndexedGuards {
    Guards all;
    std::map<std::optional<ir::Shape>, Guards> by_root;
  };

  [[nodiscard]] static Key key_of(const Instance& instance);
  void write(ir::FunctionId id);
  void flatten(const core::Term& term, FlatTerm& into);

  Program program_;
  ir::Module module_;
  IdVector<ir::FunctionId, Instance> instances_;
  std::map<Key, ir::FunctionId> functions_;
  IdVector<ir::FunctionId, bool> is_quiet_;
  ir::FunctionId next_to_write_ = {};
  std::vector<ir::FunctionId> to_rewrite_;  // Functions that were written as quiet, and have turned out not to be.
  std::vector<std::size_t> copies_;  // For each definition, how many specialised functions with Role::body it has.
  std::map<Key, Roots> roots_;
  std::map<const core::Strategy*, IndexedGuards> guards_;
  std::map<Key, ir::GroundId> grounds_;
  std::map<std::int64_t, std::uint32_t> integer_literals_;
};

/// The name of the unary symbol by which the runtime calls a strategy.
[[nodiscard]] inline std::string entry_name(std::string_view strategy) { return "%" + std::string(strategy); }

}  // namespace pleach::internal::stratego::lower

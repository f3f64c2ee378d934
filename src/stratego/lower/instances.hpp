// The functions that a program is lowered to.
//
// A strategy that is passed is mostly known at the call. The callee is then compiled anew for it, and gets what the
// strategy has captured as plain arguments: `bottomup(try(R))` becomes one recursive function. Only what is not
// known, or would make copies without end, is passed as a closure.
#pragma once

#include <map>
#include <set>

#include "ir/compile.hpp"
#include "stratego/lower/builder.hpp"
#include "stratego/lower/traits.hpp"

namespace pleach::internal::stratego::lower {

/// A strategy, as a value within one function.
struct Value {
  std::optional<core::DefinitionId> definition = {};  // Absent for a closure, which is the one operand.
  Operands operands = {};                             // The captured variables: a term or a slot for each.
  std::vector<Value> strategies = {};                 // The captured parameters.

  [[nodiscard]] std::size_t size() const;
  bool operator==(const Value&) const = default;

  /// In the order in which they are passed.
  template <typename Self, typename Visit>
  static void for_each_operand(Self& value, const Visit& visit) {
    for (auto& operand : value.operands) visit(operand);
    for (auto& captured : value.strategies) for_each_operand(captured, visit);
  }
};

enum class Role : std::uint8_t {
  body,             // (term, what the strategies have captured..., term arguments...)
  innermost_step,   // Likewise. The children of the term are in normal form.
  all_visitor,      // Likewise, with the counting that `all` needs.
  failing_visitor,  // Likewise, for `one` and `some`.
  closure,          // (closure, term, closures..., term arguments...)
};

/// A callee with its strategy arguments. As the key of a function, their operands do not count.
struct Instance {
  Role role;
  Value callee;
  std::vector<Value> arguments = {};
  std::optional<ir::Shape> root = {};  // Of a step for this symbol alone, which takes its arguments in place of a term.

  template <typename Self, typename Visit>
  static void for_each_operand(Self& instance, const Visit& visit) {
    Value::for_each_operand(instance.callee, visit);
    for (auto& argument : instance.arguments) Value::for_each_operand(argument, visit);
  }
};

/// The shapes of the terms that some rules can rewrite, if each rule has one.
using Roots = std::optional<std::set<ir::Shape>>;

struct Settings {
  ir::Passes passes;
  bool counts_steps = false;  // Each named strategy starts with the primitive `count_step`.
};

/// What the functions of one program share.
class Instances {
 public:
  Instances(const core::Unit& lowered, Settings chosen);

  const core::Unit& unit;
  const std::vector<Traits> traits;
  const Settings settings;

  /// Lowers the entries, and all that they ask for.
  [[nodiscard]] ir::Module run() &&;

  /// Whether this function exists, or one more for its callee is still worth its size.
  [[nodiscard]] bool has_room_for(const Instance& instance) const;

  /// Its code is written later.
  ir::FunctionId function_for(const Instance& instance);

  /// How many of its first parameters stand for the term.
  [[nodiscard]] std::size_t term_count(const Instance& instance) const;

  /// For an `innermost`. The step for any term finds them, and is written before those for one symbol.
  Roots& roots_of(const Instance& instance) {
    return roots_[key_of({Role::innermost_step, instance.callee, instance.arguments})];
  }

  using Guards = std::vector<const core::Strategy*>;

  /// If `rules` is a plain choice, its alternatives in order, without those that no term with this root can pass.
  [[nodiscard]] std::optional<Guards> guards_for(const core::Strategy& rules, std::optional<ir::Shape> root);

  RuleId add_site(RuleSite site);
  std::uint32_t primitive_index(const primitives::Primitive& primitive);

  /// For a term that has no variables.
  std::uint32_t ground_index(const core::Term& term);

 private:
  using Key = std::vector<std::uint32_t>;

  struct IndexedGuards {
    Guards all;
    std::map<std::optional<ir::Shape>, Guards> by_root;
  };

  [[nodiscard]] static Key key_of(const Instance& instance);
  void flatten(const core::Term& term, FlatTerm& into);

  Program program_;
  ir::Module module_;
  std::deque<Instance> instances_;  // By function.
  std::map<Key, ir::FunctionId> functions_;
  std::vector<std::size_t> copies_;  // By definition.
  std::map<Key, Roots> roots_;
  std::map<const core::Strategy*, IndexedGuards> guards_;
  std::map<Key, std::uint32_t> grounds_;
  std::map<std::int64_t, std::uint32_t> integer_literals_;
};

/// Of the unary symbol by which the runtime calls a strategy.
[[nodiscard]] inline std::string entry_name(std::string_view strategy) { return "%" + std::string(strategy); }

}  // namespace pleach::internal::stratego::lower

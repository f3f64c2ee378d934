#include "stratego/lower/instances.hpp"

#include <algorithm>

#include "ir/passes/passes.hpp"
#include "stratego/lower/lowering.hpp"
#include "term/values.hpp"

namespace pleach::internal::stratego::lower {
namespace {

/// Limits on the specialised copies of one definition. A recursive or local one gains most from knowing its strategy
/// arguments; copies of others mostly add code.
constexpr std::size_t max_copies_of_loop = 200;
constexpr std::size_t max_copies_of_other = 3;
constexpr std::size_t max_specialised_functions = 20000;

void add_to_key(const Value& value, std::vector<std::uint32_t>& key) {
  key.push_back(value.definition.value_or(~0U));
  for (const Value& captured : value.strategies) add_to_key(captured, key);
}

}  // namespace

std::size_t Value::size() const {
  std::size_t total = 1;
  for (const Value& captured : strategies) total += captured.size();
  return total;
}

Instances::Instances(const core::Unit& lowered, Settings chosen)
    : unit(lowered),
      traits(find_traits(lowered)),
      settings(chosen),
      program_{.symbols = lowered.symbols,
               .detail = lowered.detail,
               .watched = lowered.watched,
               .has_strategies = true,
               .literals = lowered.literals,
               .signature = lowered.signature,
               .grammars = lowered.grammars},
      copies_(traits.size()) {}

ir::Module Instances::run() && {
  for (const core::DefinitionId entry : unit.entries) {
    const SymbolId symbol = program_.symbols.intern(entry_name(unit.definitions[entry].name), 1);
    const ir::FunctionId function = function_for({Role::body, {entry}});
    module_.functions[function].symbol = symbol;
    module_.function_of.resize(program_.symbols.size());
    module_.function_of[symbol] = function;
    require_trace(function);
  }
  while (module_.functions.contains(next_to_write_)) {
    write(std::exchange(next_to_write_, after(next_to_write_)));
    while (!to_rewrite_.empty()) {
      const ir::FunctionId id = to_rewrite_.back();
      to_rewrite_.pop_back();
      write(id);
    }
  }
  module_.program = std::make_shared<const Program>(std::move(program_));
  return std::move(module_);
}

void Instances::write(ir::FunctionId id) {
  // Lowering a function appends its callees to `functions`, which may reallocate. So write each function in a copy.
  ir::Function function = module_.functions[id];
  function.blocks.clear();
  function.var_count = function.arity();
  PathBuilder code(function, unit.symbols);
  Lowering(*this, code).write(instances_[id], is_quiet_[id]);
  ir::sort_blocks(function);
  module_.functions[id] = std::move(function);
}

void Instances::require_trace(ir::FunctionId function) {
  if (is_quiet_[function] && function < next_to_write_) to_rewrite_.push_back(function);
  is_quiet_[function] = false;
}

Instances::Key Instances::key_of(const Instance& instance) {
  Key key{static_cast<std::uint32_t>(instance.role)};
  add_to_key(instance.callee, key);
  for (const Value& argument : instance.arguments) add_to_key(argument, key);
  if (const auto root = instance.root) {
    key.insert(key.end(), {static_cast<std::uint32_t>(root->kind), static_cast<std::uint32_t>(root->value >> 32),
                           static_cast<std::uint32_t>(root->value)});
  }
  return key;
}

std::size_t Instances::term_count(const Instance& instance) const {
  if (!instance.root) return 1;
  return instance.root->kind == ir::Shape::Kind::node ? unit.symbols[static_cast<SymbolId>(instance.root->value)].arity
                                                      : 0;
}

bool Instances::has_room_for(const Instance& instance) const {
  if (functions_.contains(key_of(instance))) return true;
  if (!settings.passes.has(ir::Pass::specialisation) || instances_.size() > max_specialised_functions) return false;
  if (instance.role != Role::body) return true;
  const core::DefinitionId id = *instance.callee.definition;
  const bool is_in_loop = traits[id].is_loop_head || unit.definitions[id].kind != core::Definition::Kind::global;
  return copies_[id] < (is_in_loop ? max_copies_of_loop : max_copies_of_other);
}

ir::FunctionId Instances::function_for(const Instance& instance) {
  const auto [known, is_new] = functions_.emplace(key_of(instance), instances_.next_id());
  if (!is_new) return known->second;
  instances_.push_back(instance);
  // The callers of a closure are not known.
  is_quiet_.push_back(instance.role != Role::closure);

  const core::DefinitionId id = instance.callee.definition.value_or(unit.entries[0]);
  const core::Definition& definition = unit.definitions[id];
  copies_[id] += instance.role == Role::body ? 1 : 0;
  std::size_t arity = term_count(instance) + definition.term_parameters.size();
  if (instance.role == Role::closure) {
    arity += 1 + definition.parameters.size();
  } else {
    Instance::for_each_operand(instance, [&](Operand /*unused*/) { ++arity; });
  }
  constexpr std::array<std::string_view, 5> endings = {"", "_step", "_on_child", "_on_child", "_closure"};
  std::string name = (instance.callee.definition ? definition.name : "closure") +
                     std::string(endings[static_cast<std::size_t>(instance.role)]);
  if (instance.root && instance.root->kind == ir::Shape::Kind::node) {
    name += "_" + unit.symbols[static_cast<SymbolId>(instance.root->value)].name;
  }
  const RuleId site = add_site({definition.name, definition.span, no_rule, definition.is_in_library});
  ir::Function& function = module_.functions[module_.add_function(name, site, static_cast<std::uint32_t>(arity))];
  function.has_fixed_ownership = instance.role != Role::body && instance.role != Role::innermost_step;
  function.is_pure = instance.role == Role::innermost_step;
  if (function.has_fixed_ownership) {
    function.owns.assign(arity, false);
    function.owns[ir::Var{0}] = instance.role == Role::all_visitor;
  }
  return known->second;
}

std::optional<Instances::Guards> Instances::guards_for(const core::Strategy& rules, std::optional<ir::Shape> root) {
  if (!guards_.contains(&rules) && !Lowering::is_plain_choice(rules)) return std::nullopt;
  auto& [all, by_root] = guards_[&rules];
  for (std::size_t i = 2 * all.size(); i < rules.parts.size(); i += 2) {
    const core::Term* pattern = leading_pattern(unit, rules.parts[i]);
    all.push_back(&rules.parts[i]);
    by_root[pattern == nullptr ? std::nullopt : Lowering::shape_of(*pattern)].push_back(all.back());
  }
  if (!root) return all;
  Guards guards;
  std::ranges::merge(by_root[root], by_root[std::nullopt], std::back_inserter(guards));
  return guards;
}

RuleId Instances::add_site(RuleSite site) {
  program_.rules.push_back(std::move(site));
  return static_cast<RuleId>(program_.rules.size() - 1);
}

ir::PrimitiveId Instances::primitive_index(const primitives::Primitive& primitive) {
  auto known = std::ranges::find(program_.primitives, primitive.name);
  if (known == program_.primitives.end()) {
    known = program_.primitives.emplace(known, primitive.name);
    module_.may_abort.push_back(primitive.has(primitives::Effects::errors));
  }
  return static_cast<ir::PrimitiveId>(known - program_.primitives.begin());
}

void Instances::flatten(const core::Term& term, FlatTerm& into) {
  if (term.kind == core::Term::Kind::literal) {
    into.push_back({.kind = FlatNode::Kind::literal, .value = term.id()});
  } else if (term.kind == core::Term::Kind::application) {
    into.push_back(symbol_node(term.id()));
  } else if (const auto number = as_integer(term.value)) {
    const auto [known, is_new] =
        integer_literals_.emplace(*number, static_cast<std::uint32_t>(program_.literals.size()));
    if (is_new) program_.literals.emplace_back(*number);
    into.push_back({.kind = FlatNode::Kind::literal, .value = known->second});
  } else {
    into.push_back(symbol_node(static_cast<SymbolId>(term.value >> detail::kind_bits)));
  }
  for (const core::Term& part : term.parts) flatten(part, into);
}

ir::GroundId Instances::ground_index(const core::Term& term) {
  FlatTerm flat;
  flatten(term, flat);
  Key key;
  for (const FlatNode& node : flat) key.push_back(2 * node.value + (node.kind == FlatNode::Kind::literal ? 1 : 0));
  const auto [known, is_new] = grounds_.emplace(std::move(key), static_cast<ir::GroundId>(program_.grounds.size()));
  if (is_new) {
    measure(flat, program_.symbols);
    program_.grounds.push_back(std::move(flat));
  }
  return known->second;
}

}  // namespace pleach::internal::stratego::lower

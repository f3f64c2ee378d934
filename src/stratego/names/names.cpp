// The global names of a program. walker.cpp has the names within a definition.
#include "stratego/names/names.hpp"

#include "stratego/library_outline.hpp"
#include "stratego/names/parameters.hpp"
#include "stratego/names/walker.hpp"

namespace pleach::internal::stratego::names {

Names::Names(const Modules& modules) : globals_(modules, ignored_) {
  globals_.add_definitions({});
  const bool is_library = modules.main_in_library.has_value();
  if (is_library) subjects_.push_back(&modules.library[*modules.main_in_library].module);
  for (const syntax::Module& module : modules.own) subjects_.push_back(&module);

  for (const syntax::Module& module : modules.own) {
    for (const Node& definition : module.definitions) add_dynamic_rules(definition);
  }
  for (const syntax::Module* module : subjects_) add_globals(*module, is_library);
  for (const syntax::Module* module : subjects_) {
    for (const Node& declaration : module->declarations) {
      Strategy* declared = find_global(declaration.text, Arity::of(declaration), is_library);
      (declared != nullptr ? declared->declarations : unmatched_declarations).push_back(&declaration);
      if (declared != nullptr && is_library) has_read_declarations_.insert(declared);
    }
    Walker(*this, is_library).module(*module);
  }
  choose_overloads();
}

Strategy& Names::add_strategy(Strategy::Role role, std::string_view name, Arity arity) {
  return strategies.emplace_back(Strategy{static_cast<std::uint32_t>(strategies.size()), role, name, arity});
}

Strategy& Names::strategy_of(const resolve::Group& group) {
  Strategy*& known = by_group_[&group];
  if (known != nullptr) return *known;
  known = &add_strategy(Strategy::Role::global, group.name, group.arity);
  known->home = group.home;
  known->clauses = group.clauses;
  known->modifiers = group.modifiers;
  return *known;
}

std::vector<Strategy*> Names::globals_named(std::string_view name, bool from_library) {
  std::vector<Strategy*> found;
  if (!from_library) {
    for (auto [each, end] = without_group_.equal_range(name); each != end; ++each) found.push_back(each->second);
  }
  for (const resolve::Group* group : globals_.strategies(name, from_library)) {
    if (std::ranges::count(found, group->arity, &Strategy::arity) == 0) found.push_back(&strategy_of(*group));
  }
  return found;
}

Strategy* Names::find_global(std::string_view name, Arity arity, bool from_library) {
  const std::vector<Strategy*> all = globals_named(name, from_library);
  const auto found = std::ranges::find(all, arity, &Strategy::arity);
  return found == all.end() ? nullptr : *found;
}

/// Returns the program's strategy that `head` defines or declares, and makes one if there is none.
Strategy& Names::own_global(const Node& head) {
  Strategy* known = find_global(head.text, Arity::of(head));
  if (known != nullptr && (known->home == nullptr || head.kind != Kind::rule_head)) return *known;
  Strategy& made = add_strategy(Strategy::Role::global, head.text, Arity::of(head));
  without_group_.emplace(made.name, &made);
  return made;
}

void Names::add_dynamic_rules(const Node& definition) {
  syntax::for_each_node(definition, [&](const Node& node) {
    if (node.kind != Kind::rule_head && node.kind != Kind::label_scope && node.kind != Kind::rule_name) return;
    DynamicRule& rule = dynamic_rules[node.text];
    rule.mentions.push_back(&node);
    rule.is_defined |= node.kind != Kind::rule_name;
    if (node.kind != Kind::rule_head) return;
    Strategy& strategy = own_global(node);
    strategy.dynamic_heads.push_back(&node);
    meanings_[&node].strategy = &strategy;
  });
}

void Names::add_globals(const syntax::Module& module, bool is_library) {
  std::set<const Strategy*> listed(defined.begin(), defined.end());
  for (const Node& definition : module.definitions) {
    Strategy& strategy =
        is_library ? *find_global(definition.text, Arity::of(definition), true) : own_global(definition);
    meanings_[&definition].strategy = &strategy;
    if (!definition[2].is_present()) {
      strategy.externals.push_back(&definition);
    } else if (strategy.clauses.empty() && strategy.home == nullptr) {
      strategy.modifiers.push_back(&definition);  // It extends an external strategy or a dynamic rule.
    }
    strategy.is_resolved |= is_library || strategy.home == nullptr;
    if (listed.insert(&strategy).second) defined.push_back(&strategy);
  }
}

void Names::resolve_library(Strategy& strategy) {
  if (std::exchange(strategy.is_resolved, true) || strategy.home == nullptr) return;
  for (const Node* clause : strategy.clauses) Walker(*this, true).global_clause(*clause, strategy);
  choose_overloads();
}

const std::vector<const Node*>& Names::declarations_of(Strategy& strategy) {
  if (strategy.home == nullptr || !has_read_declarations_.insert(&strategy).second) return strategy.declarations;
  strategy.declarations.clear();
  for (Node& each : parse_declarations(strategy.home->module, strategy.name)) {
    if (Arity::of(each) == strategy.arity) strategy.declarations.push_back(&made_.emplace_back(std::move(each)));
  }
  return strategy.declarations;
}

void Names::use(const Node& name, Strategy& strategy, Strategy* caller, bool is_partial) {
  meanings_[&name] = {.strategy = &strategy, .is_partial = is_partial};
  strategy.uses.push_back(&name);
  strategy.is_passed_partially |= is_partial;
  if (caller != nullptr && strategy.role == Strategy::Role::global) caller->callees.push_back(&strategy);
}

void Names::use_constructor(const Node& name, std::size_t arity, bool is_partial) {
  meanings_[&name] = {.is_constructor = true, .is_partial = is_partial};
  constructor_uses.emplace_back(&name, arity);
}

void Names::choose_overloads() {
  Parameters parameters(*this);
  for (const Overload& each : std::exchange(overloads_, {})) {
    Strategy* callee = (*this)[*each.call].strategy;
    const Arity needed =
        (callee != nullptr ? parameters.arity(*callee, each.position) : std::nullopt).value_or(Arity());
    const auto fits = std::ranges::find(each.strategies, needed, &Strategy::arity);
    const bool is_congruence = needed.terms == 0 && each.constructor_arities.contains(needed.strategies);
    if (fits == each.strategies.end() && (is_congruence || each.strategies.empty())) {
      const std::size_t arity = is_congruence ? needed.strategies : *each.constructor_arities.begin();
      use_constructor(*each.name, arity, arity > 0);
    } else {
      Strategy& meant = fits != each.strategies.end() ? **fits : *each.strategies[0];
      use(*each.name, meant, each.caller, meant.arity != Arity());
    }
  }
}

}  // namespace pleach::internal::stratego::names

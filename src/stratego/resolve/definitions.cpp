// Definitions, and the scopes of variables.
#include <algorithm>

#include "stratego/resolve/resolver.hpp"

namespace pleach::internal::stratego::resolve {

using DefinitionKind = core::Definition::Kind;

core::Unit Resolver::run() && {
  // These symbols are interned first and in this order, because detail::is_opaque() tests for their ids.
  for (const char* name : {"ImmutableMap", "ImmutableSet", "ImmutableRelation", "Hashtable", "IndexedSet"}) {
    unit_.symbols.intern(name, 1);
  }
  unit_.symbols.intern("TreeNode", 5);
  unit_.symbols.intern("EmptyTree", 0);

  const std::optional<std::vector<std::string>>& entries = options_.entries;
  for (Group* group : globals_.modified_library_groups()) definition_of(*group);
  for (Group& group : globals_.own_groups()) {
    definition_of(group);
    const bool can_run = group.arity == Arity() && group.name.find('%') == std::string_view::npos;
    if (can_run && entries && entries->empty()) unit_.entries.push_back(*group.id);
  }
  for (const std::string& name : entries.value_or(std::vector<std::string>())) add_entry(name);
  // Choosing an overload may bring in a library strategy that is not resolved yet, so repeat until none is left.
  do {
    for (; !unresolved_.empty(); unresolved_.pop_front()) resolve_group(*unresolved_.front());
    unify_passed_arities();
  } while (choose_overloads(false) || choose_overloads(true));
  arities_.report_conflicts(diagnostics_);

  for (core::Definition& definition : unit_.definitions) {
    for_each_part(definition.body, [&](Strategy& part) {
      for (DefinitionId& passed : part.strategies) {
        if (const auto meant = chosen_.find(passed); meant != chosen_.end()) passed = meant->second;
      }
    });
  }
  unit_.signature = globals_.signature();
  unit_.detail = options_.detail;
  return std::move(unit_);
}

void Resolver::add_entry(const std::string& name) {
  const std::vector<Group*> groups = globals_.strategies(name, false);
  const auto found = std::ranges::find(groups, Arity(), &Group::arity);
  if (found != groups.end()) return unit_.entries.push_back(definition_of(**found));
  report_unknown(name, [&] {
    Diagnostic missing = globals_.unknown_entry(name);
    missing.message = formatted("cannot run `{}`: {}", files_.sources()[0]->path, missing.message);
    return missing.advice.empty() ? std::move(missing).help("-m NAME runs another strategy") : missing;
  });
}

DefinitionId Resolver::add_definition(DefinitionKind kind, std::string name, const Span& span, Arity arity) {
  const auto id = static_cast<DefinitionId>(unit_.definitions.size());
  const bool is_global = kind == DefinitionKind::global;
  core::Definition& definition = unit_.definitions.emplace_back(
      core::Definition{kind, std::move(name), span, is_global ? id : current_, !is_global && in_library()});
  definition.is_hidden = !is_global && unit_.definitions[current_].is_hidden;
  types_.push_back(arities_.unknown());
  if (kind == DefinitionKind::parameter) return id;

  const DefinitionId outer = std::exchange(current_, id);
  std::vector<Arities::Type> types;
  for (std::size_t i = 0; i < arity.strategies; ++i) {
    definition.parameters.push_back(add_definition(DefinitionKind::parameter, {}, span, {}));
    types.push_back(types_.back());
  }
  for (std::size_t i = 0; i < arity.terms; ++i) definition.term_parameters.push_back(temporary());
  types_[id] = arities_.taking(std::move(types), arity.terms);
  current_ = outer;
  return id;
}

/// Returns the id of a global strategy. On first use, this queues its body to be resolved.
DefinitionId Resolver::definition_of(Group& group) {
  if (!group.id) {
    const Node& first = *(group.modifiers.empty() ? group.clauses : group.modifiers)[0];
    const std::string_view name = group.name.substr(0, group.name.find('%'));
    group.id = add_definition(DefinitionKind::global, std::string(name), first.span, group.arity);
    unresolved_.push_back(&group);
  }
  return *group.id;
}

void Resolver::resolve_group(Group& group) {
  const DefinitionId id = *group.id;
  core::Definition& definition = unit_.definitions[id];
  const DefinitionId original = group.modifiers.empty() ? id
                                                        : add_definition(DefinitionKind::global, definition.name,
                                                                         group.clauses[0]->span, group.arity);
  unit_.definitions[original].is_in_library = group.home != nullptr;
  unit_.definitions[original].is_hidden = group.home != nullptr && group.is_internal;
  define_in_place(original, [&] { return alternatives_of(original, group.clauses); });
  if (original == id) return;

  modifier_and_original_.emplace(id, original);
  define_in_place(id, [&] {
    Strategy own = alternatives_of(id, group.modifiers);
    const auto overrides = [](const Node* each) { return (each->number & syntax::is_override) != 0; };
    if (std::ranges::any_of(group.modifiers, overrides)) return own;
    const At at{definition.span};
    return at.guarded(std::move(own), at.id(), forward(id, original, definition.span));
  });
  modifier_and_original_.reset();
}

void Resolver::define_in_place(DefinitionId id, const Body& body) {
  const DefinitionId outer = std::exchange(current_, id);
  unit_.definitions[id].body = body();
  current_ = outer;
}

Strategy Resolver::alternatives_of(DefinitionId id, Clauses clauses) {
  Steps alternatives;
  for (const Node* clause : clauses) alternatives.push_back(clause_of(id, *clause));
  return At{clauses[0]->span}.choice(std::move(alternatives));
}

Strategy Resolver::clause_of(DefinitionId id, const Node& clause) {
  const core::Definition& definition = unit_.definitions[id];
  const std::size_t outer_locals = locals_.size();
  for (std::size_t i = 0; i < definition.parameters.size(); ++i) {
    locals_.add(clause[0][i].text, definition.parameters[i]);
  }
  const bool is_rule = (clause.number & syntax::is_rule) != 0;
  const Scope::Owns owns = definition.kind == DefinitionKind::global ? Scope::Owns::all
                           : is_rule                                 ? Scope::Owns::new_ones
                                                                     : Scope::Owns::none;
  const std::optional<trace::Role> role = role_of(clause);
  Strategy result = scoped(owns, clause.span, [&] {
    std::vector<std::size_t> patterns;
    for (std::size_t i = 0; i < definition.term_parameters.size(); ++i) {
      const Node& parameter = clause[1][i];
      const bool is_variable = parameter.kind == Kind::name && !is_constant(parameter);
      if (is_variable && scopes_.back().names.emplace(parameter.text, definition.term_parameters[i]).second) continue;
      patterns.push_back(i);
    }
    Steps steps;
    for (const std::size_t i : patterns) {
      const Node& parameter = clause[1][i];
      const At at{parameter.span};
      declare_variables_of(parameter);
      Strategy fits = at.where(at.then(at.build(variable_term(definition.term_parameters[i])), match(parameter)));
      steps.push_back(role ? watched(trace::Role::condition, parameter.span, std::move(fits)) : std::move(fits));
    }
    steps.push_back(role == trace::Role::rule       ? rule(clause[2])
                    : role == trace::Role::strategy ? watched_steps(clause[2], true)
                                                    : strategy(clause[2]));
    return At{clause.span}.sequence(std::move(steps));
  });
  locals_.truncate(outer_locals);
  return watched_clause(clause, std::move(result));
}

Strategy Resolver::let(const Node& node) {
  const std::size_t outer_locals = locals_.size();
  Strategy result{Strategy::Kind::let, node.span};
  std::vector<std::vector<const Node*>> clauses;
  std::map<std::tuple<std::string, std::size_t, std::size_t>, std::size_t> places;
  for (const Node& clause : std::span(node.children).first(node.children.size() - 1)) {
    if (!clause[2].is_present()) continue;
    const Arity arity = Arity::of(clause);
    const auto [place, is_new] = places.emplace(std::tuple(clause.text, arity.strategies, arity.terms), clauses.size());
    if (!is_new) {
      clauses[place->second].push_back(&clause);
      continue;
    }
    clauses.push_back({&clause});
    result.strategies.push_back(add_definition(DefinitionKind::local, clause.text, clause.span, arity));
    locals_.add(clause.text, result.strategies.back());
  }
  for (std::size_t i = 0; i < clauses.size(); ++i) {
    define_in_place(result.strategies[i], [&] { return alternatives_of(result.strategies[i], clauses[i]); });
  }
  result.parts.push_back(strategy(node.children.back()));
  locals_.truncate(outer_locals);
  return result;
}

Strategy Resolver::recursion(const Node& node) {
  const DefinitionId id = add_definition(DefinitionKind::local, unit_.definitions[current_].name, node.span, {});
  locals_.add(node.text, id);
  define_in_place(id, [&] { return strategy(node[0]); });
  locals_.truncate(locals_.size() - 1);
  Strategy result = At{node.span}.of(Strategy::Kind::let, Strategy{Strategy::Kind::call, node.span, id});
  result.strategies = {id};
  return result;
}

/// Resolves `body` in a new scope, and reports the scope's variables that are built but never matched.
Strategy Resolver::scoped(Scope::Owns owns, const Span& span, const Body& body) {
  scopes_.push_back({owns, current_});
  Strategy inside = body();
  for (const auto& [name, id] : scopes_.back().names) {
    if (uses_[id].is_matched || !uses_[id].first_build.file) continue;
    std::vector<std::string_view> matched;
    for (const Scope& scope : scopes_) {
      for (const auto& [other, other_id] : scope.names) {
        if (uses_[other_id].is_matched && other.find('%') == std::string::npos) matched.emplace_back(other);
      }
    }
    const bool looks_like_constructor = std::isupper(static_cast<unsigned char>(name[0])) != 0;
    if (looks_like_constructor && globals_.modules().may_define(name)) continue;
    Diagnostic mistake = error(Code::unbound_variable, uses_[id].first_build, "`{}` is built but never matched", name);
    if (looks_like_constructor) mistake.advice = "if it is a constructor, declare it under `signature constructors`";
    diagnostics_.report(std::move(mistake).suggest(name, matched));
  }
  std::vector<VariableId> own = std::move(scopes_.back().own);
  scopes_.pop_back();
  if (own.empty()) return inside;
  Strategy result = At{span}.of(Strategy::Kind::scope, std::move(inside));
  result.variables = std::move(own);
  return result;
}

VariableId Resolver::temporary() {
  unit_.variables.push_back({current_});
  uses_.push_back({.is_matched = true});
  return static_cast<VariableId>(uses_.size() - 1);
}

VariableId Resolver::declare(Scope& scope, const std::string& name) {
  if (const auto known = scope.names.find(name); known != scope.names.end()) return known->second;
  const VariableId id = temporary();
  unit_.variables[id].owner = scope.owner;
  uses_[id].is_matched = false;
  scope.own.push_back(id);
  return scope.names[name] = id;
}

/// Resolves a variable. If no visible scope has it yet, declares it in the innermost scope whose `owns` is not `none`.
Term Resolver::variable(const Node& name, bool is_matched) {
  Scope* home = nullptr;
  for (std::size_t i = scopes_.size(); i-- > 0;) {
    Scope& scope = scopes_[i];
    const bool has_it = scope.names.contains(name.text);
    if (has_it || (home == nullptr && scope.owns != Scope::Owns::none)) home = &scope;
    if (has_it || scope.owns == Scope::Owns::all) break;
  }
  const VariableId id = declare(*home, name.text);
  uses_[id].is_matched |= is_matched;
  if (!is_matched && !uses_[id].first_build.file) uses_[id].first_build = name.span;
  return variable_term(id);
}

}  // namespace pleach::internal::stratego::resolve

#include "stratego/names/walker.hpp"

#include "stratego/dynamic/lift.hpp"

namespace pleach::internal::stratego::names {

using Role = Strategy::Role;

void Walker::module(const syntax::Module& module) {
  std::map<std::size_t, std::vector<Span>> messages;
  for (const syntax::Annotation& each : module.annotations) {
    if (each.message.is_present()) messages[each.definition].push_back(each.message.span);
  }
  for (std::size_t i = 0; i < module.definitions.size(); ++i) {
    const Node& clause = module.definitions[i];
    const auto own = messages.find(i);
    global_clause(clause, *names_[clause].strategy, own == messages.end() ? std::span<const Span>() : own->second);
  }
  current_ = nullptr;
  for (const syntax::Overlay& overlay : module.overlays) {
    scoped(Owns::all, overlay.term, [&] {
      for (const Node& parameter : overlay.parameters) declare(scopes_.back(), parameter.text);
      walk_all(overlay.parameters);
      walk(overlay.term);
    });
  }
}

void Walker::global_clause(const Node& clause, Strategy& strategy, std::span<const Span> messages) {
  if (!clause[2].is_present()) return;
  current_ = &strategy;
  scoped(Owns::all, clause, [&] {
    with_parameters(clause, [&] { walk(clause[2]); });
    for (const Span& message : messages) quoted_variables(message);
  });
}

void Walker::walk_all(std::span<const Node> nodes) {
  for (const Node& node : nodes) walk(node);
}

void Walker::walk(const Node& node) {
  switch (node.kind) {
    case Kind::name:
      // An overlay's parameter hides a constant.
      if (is_constructor(node.text, 0) && (current_ != nullptr || !scopes_[0].variables.contains(node.text)))
        return names_.use_constructor(node, 0);
      return variable(node);
    case Kind::alias: variable(node); break;
    case Kind::application:
    case Kind::quoted_congruence:
      if (is_constructor(node.text, node.children.size())) names_.use_constructor(node, node.children.size());
      break;
    case Kind::code: return quoted_variables(node.span);
    case Kind::reference:
    case Kind::call: return call(node);
    case Kind::dynamic_call: names_.has_dynamic_calls = true; break;
    case Kind::let: return let(node);
    case Kind::recursion:
      add_local(Role::recursion, node, node).clauses.push_back(&node);
      walk(node[0]);
      return drop_locals(local_order_.size() - 1);
    case Kind::fresh: return scoped(Owns::all, node, [&] { walk(node[0]); });
    case Kind::scope:
      return scoped(Owns::none, node, [&] {
        for (const Node& name : std::span(node.children).first(node.children.size() - 1)) {
          declare(scopes_.back(), name.text);
          variable(name);
        }
        walk(node.children.back());
      });
    case Kind::lambda:
      return scoped(Owns::none, node, [&] {
        declare_variables_of(node[0][0]);
        walk(node[0]);
      });
    case Kind::rule:  // In the order in which it runs, which decides the scope of a variable of a local rule.
      walk(node[0]);
      walk_all(std::span(node.children).subspan(2));
      return walk(node[1]);
    case Kind::set_rule:
    case Kind::add_rule:
    case Kind::set_rule_match:
    case Kind::undefine_rule:
    case Kind::assign_rule:
    case Kind::append_rule:
      walk(node[0][2]);
      return scoped(Owns::none, node,
                    [&] { with_parameters(node[0], [&] { walk_all(std::span(node.children).subspan(1)); }); });
    default: break;
  }
  walk_all(node.children);
}

void Walker::scoped(Owns owns, const Node& node, const std::function<void()>& body) {
  scopes_.push_back({owns, &node});
  body();
  scopes_.pop_back();
}

/// Runs `body` with the parameters of a definition or a dynamic rule in the innermost scope.
void Walker::with_parameters(const Node& head, const std::function<void()>& body) {
  const std::size_t outer = local_order_.size();
  for (const Node& parameter : head[0].children) add_local(Role::parameter, parameter, head).clauses = {&parameter};
  declare_variables_of(head[1]);
  walk(head[1]);
  body();
  drop_locals(outer);
}

Strategy& Walker::add_local(Role role, const Node& name, const Node& scope, Arity arity) {
  Strategy& local = names_.add_strategy(role, name.text, arity);
  local.scope = &scope;
  local.is_resolved = true;
  names_.meanings_[&name].strategy = &local;
  locals_[local.name].push_back(&local);
  local_order_.push_back(local.name);
  return local;
}

void Walker::drop_locals(std::size_t kept) {
  for (; local_order_.size() > kept; local_order_.pop_back()) locals_[local_order_.back()].pop_back();
}

std::span<Strategy* const> Walker::locals_named(std::string_view name) const {
  const auto found = locals_.find(name);
  return found == locals_.end() ? std::span<Strategy* const>() : found->second;
}

void Walker::let(const Node& node) {
  const std::size_t outer = local_order_.size();
  const std::span clauses = std::span(node.children).first(node.children.size() - 1);
  const auto defined_here = [&](const Node& head) -> Strategy* {
    for (Strategy* each : locals_named(head.text)) {
      if (each->scope == &node && each->arity == Arity::of(head)) return each;
    }
    return nullptr;
  };
  for (const Node& clause : clauses) {
    if (!clause[2].is_present()) continue;
    Strategy* known = defined_here(clause);
    Strategy& local = known != nullptr ? *known : add_local(Role::local, clause, node, Arity::of(clause));
    names_.meanings_[&clause].strategy = &local;
    local.clauses.push_back(&clause);
  }
  for (const Node& clause : clauses) {
    if (!clause[2].is_present()) continue;
    for (const Node& declaration : std::span(clause.children).subspan(3)) {
      Strategy* declared = defined_here(declaration);
      (declared != nullptr ? declared->declarations : names_.unmatched_declarations).push_back(&declaration);
    }
    scoped((clause.number & syntax::is_rule) != 0 ? Owns::new_ones : Owns::none, clause,
           [&] { with_parameters(clause, [&] { walk(clause[2]); }); });
  }
  walk(node.children.back());
  drop_locals(outer);
}

bool Walker::is_constructor(std::string_view name, std::size_t arity) const {
  return names_.globals_.is_term_name(name, arity, is_in_library_) || (name == "Nil" && arity == 0) ||
         (name == "Cons" && arity == 2);
}

/// Follows Resolver::named_call().
void Walker::call(const Node& node) {
  const Arity arity = Arity::of(node);
  const bool has_bar = node.kind == Kind::call && node[1].is_present();
  const bool may_be_congruence = !has_bar && names_.globals_.is_term_name(node.text, arity.strategies, is_in_library_);
  Strategy* callee = nullptr;
  if (!may_be_congruence || node.kind != Kind::call || arity != Arity()) {
    for (Strategy* local : locals_named(node.text)) {
      if (local->role == Role::parameter || local->arity == arity) callee = local;
    }
    if (callee == nullptr) callee = names_.find_global(node.text, arity, is_in_library_);
  }
  if (callee != nullptr) {
    names_.use(node, *callee, current_);
  } else if (may_be_congruence) {
    names_.use_constructor(node, arity.strategies);
    if (!node.children.empty()) walk(node[0]);
    return;
  } else {
    unknown(node);
  }
  if (node.children.empty()) return;
  walk(node[1]);
  for (std::size_t i = 0; i < arity.strategies; ++i) argument(node[0][i], node, i);
}

/// Follows Resolver::argument().
void Walker::argument(const Node& node, const Node& call, std::size_t position) {
  if (node.kind != Kind::reference) return walk(node);
  Names::Overload overload{&node,   &call, position, {}, names_.globals_.term_arities(node.text, is_in_library_),
                           current_};
  const auto add = [&](Strategy* meaning) {
    if (std::ranges::count(overload.strategies, meaning->arity, &Strategy::arity) == 0)
      overload.strategies.push_back(meaning);
  };
  const std::span<Strategy* const> locals = locals_named(node.text);
  if (!locals.empty() && locals.back()->role == Role::parameter) return names_.use(node, *locals.back(), current_);
  std::for_each(locals.rbegin(), locals.rend(), [&](Strategy* local) {
    if (local->role != Role::parameter) add(local);
  });
  std::ranges::for_each(names_.globals_named(node.text, is_in_library_), add);
  if (overload.strategies.size() == 1 && overload.constructor_arities.empty())
    return names_.use(node, *overload.strategies[0], current_, overload.strategies[0]->arity != Arity());
  if (overload.strategies.empty() && overload.constructor_arities.empty()) return unknown(node);
  names_.overloads_.push_back(std::move(overload));
}

void Walker::unknown(const Node& name) {
  for (const std::string_view prefix : dynamic::derived_prefixes) {
    if (!name.text.starts_with(prefix)) continue;
    const auto rule = names_.dynamic_rules.find(std::string_view(name.text).substr(prefix.size()));
    if (rule != names_.dynamic_rules.end()) return rule->second.derived_uses.push_back(&name);
  }
  names_.unknown_calls.push_back(&name);
}

Variable& Walker::declare(Scope& scope, std::string_view name) {
  Variable*& known = scope.variables[name];
  if (known == nullptr)
    known =
        &names_.variables.emplace_back(Variable{static_cast<std::uint32_t>(names_.variables.size()), name, scope.node});
  return *known;
}

void Walker::declare_variables_of(const Node& pattern) {
  if ((pattern.kind == Kind::name && !is_constructor(pattern.text, 0)) || pattern.kind == Kind::alias)
    declare(scopes_.back(), pattern.text);
  if (pattern.kind == Kind::code) {
    for (Node& name : syntax::variables_in(pattern.span))
      declare(scopes_.back(), names_.made_.emplace_back(std::move(name)).text);
  }
  if (pattern.kind != Kind::wrapped && pattern.kind != Kind::applied) {
    for (const Node& part : pattern.children) declare_variables_of(part);
    return;
  }
  syntax::for_each_node(pattern, [&](const Node& part) {
    const auto has_it = [&](const Scope& scope) { return scope.variables.contains(part.text); };
    const bool is_variable = (part.kind == Kind::name && !is_constructor(part.text, 0)) || part.kind == Kind::alias;
    if (is_variable && std::ranges::none_of(scopes_, has_it)) declare(scopes_.back(), part.text);
  });
}

/// Follows Resolver::variable().
void Walker::variable(const Node& name) {
  Scope* home = nullptr;
  for (std::size_t i = scopes_.size(); i-- > 0;) {
    Scope& scope = scopes_[i];
    const bool has_it = scope.variables.contains(name.text);
    if (has_it || (home == nullptr && scope.owns != Owns::none)) home = &scope;
    if (has_it || scope.owns == Owns::all) break;
  }
  if (home == nullptr) return;
  Variable& meant = declare(*home, name.text);
  meant.uses.push_back(&name);
  names_.meanings_[&name].variable = &meant;
}

void Walker::quoted_variables(const Span& text) {
  for (Node& name : syntax::variables_in(text)) variable(names_.made_.emplace_back(std::move(name)));
}

}  // namespace pleach::internal::stratego::names

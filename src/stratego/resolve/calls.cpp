// Calls, and the strategies that they pass.
#include <algorithm>

#include "stratego/resolve/resolver.hpp"

namespace pleach::internal::stratego::resolve {
namespace {

/// Returns the mangled name that the original Stratego compiler gives a strategy, such as `my_rule_0_1`. `call(...)`
/// accepts that name too.
std::string compiled_name(std::string_view name, Arity arity) {
  std::string text;
  for (const char c : name) text += c == '_' ? "__" : c == '-' ? "_" : c == '\'' ? "_p_" : std::string(1, c);
  return formatted("{}_{}_{}", text, arity.strategies, arity.terms);
}

}  // namespace

void Resolver::report_unknown(std::string_view name, const std::function<Diagnostic()>& describe) {
  if (!globals_.modules().may_define(name)) diagnostics_.report(describe());
}

Arity Resolver::arity_of(DefinitionId id) const {
  return {unit_.definitions[id].parameters.size(), unit_.definitions[id].term_parameters.size()};
}

/// Finds the innermost local strategy of this name and arity, or else the global one. A parameter matches any arity.
std::optional<DefinitionId> Resolver::find_strategy(const std::string& name, Arity arity) {
  for (const DefinitionId local : locals_.named(name)) {
    if (unit_.definitions[local].kind == core::Definition::Kind::parameter || arity_of(local) == arity) return local;
  }
  for (Group* group : globals_.strategies(name, in_library())) {
    if (group->arity == arity) return definition_of(*group);
  }
  return std::nullopt;
}

/// Resolves `f` or `f(...)`. If the name is both a strategy and a constructor, it means the strategy, except that `C()`
/// is always the congruence.
Strategy Resolver::named_call(const Node& node) {
  const Arity arity = Arity::of(node);
  const bool has_bar = node.kind == Kind::call && node[1].is_present();
  const bool is_congruence = !has_bar && globals_.is_term_name(node.text, arity.strategies, in_library());
  const bool is_empty_call = node.kind == Kind::call && arity == Arity();
  const std::optional<DefinitionId> callee =
      is_congruence && is_empty_call ? std::nullopt : find_strategy(node.text, arity);
  if (!callee && is_congruence) {
    return named_congruence(node, node.children.empty() ? std::span<const Node>() : node[0].children);
  }
  if (!callee) {
    report_unknown(node.text, [&] {
      const std::vector<DefinitionId> others = locals_.named(node.text);
      if (others.empty()) return globals_.unknown_strategy(node, arity, locals_.names());
      return error(Code::wrong_arity, node.span, "`{}` takes {}, but is given {}", node.text,
                   arity_of(others.back()).in_words(), arity.in_words());
    });
  }
  return call_with(node, 0, [&](Strategy call) { return callee ? direct(std::move(call), *callee) : call; });
}

/// Resolves a call's arguments: the strategies in `node[first]` and the terms in `node[first + 1]`. `complete` is given
/// the call with those arguments, and returns it with its callee set.
Strategy Resolver::call_with(const Node& node, std::size_t first, const std::function<Strategy(Strategy)>& complete) {
  Strategy call{Strategy::Kind::call, node.span};
  Steps steps;
  if (!node.children.empty()) {
    for (const Node& term : node[first + 1].children) call.terms.push_back(built(term, steps));
    for (const Node& passed : node[first].children) call.strategies.push_back(argument(passed));
  }
  steps.push_back(complete(std::move(call)));
  return At{node.span}.sequence(std::move(steps));
}

/// Makes `callee` the target of `call`, and records the arities that this requires of the arguments.
Strategy Resolver::direct(Strategy call, DefinitionId callee) {
  call.id = callee;
  const core::Definition& definition = unit_.definitions[callee];
  std::vector<Arities::Type> wanted;
  for (std::size_t i = 0; i < call.strategies.size(); ++i) {
    const bool is_known = definition.kind != core::Definition::Kind::parameter;
    wanted.push_back(is_known ? types_[definition.parameters[i]] : arities_.unknown());
    const core::Definition& passed = unit_.definitions[call.strategies[i]];
    const Span& span = passed.kind == core::Definition::Kind::argument ? passed.span : call.span;
    passed_.push_back({wanted.back(), types_[call.strategies[i]], span, in_library()});
  }
  if (definition.kind == core::Definition::Kind::parameter) {
    arities_.unify(arities_.called_with(std::move(wanted), call.terms.size()), types_[callee], call.span);
  }
  return call;
}

/// Returns a call of `to` whose arguments are the parameters of `from`.
Strategy Resolver::forward(DefinitionId from, DefinitionId to, const Span& span) {
  Strategy call{Strategy::Kind::call, span};
  call.strategies = unit_.definitions[from].parameters;
  for (const VariableId parameter : unit_.definitions[from].term_parameters)
    call.terms.push_back(variable_term(parameter));
  return direct(std::move(call), to);
}

Strategy Resolver::proceed(const Node& node) {
  if (!modifier_and_original_) {
    diagnostics_.report(
        error(Code::misplaced, node.span, "`proceed` belongs in a definition with `extend` or `override`"));
    return At{node.span}.fail();
  }
  const DefinitionId original = modifier_and_original_->second;
  if (!node[0].is_present() && !node[1].is_present())
    return forward(modifier_and_original_->first, original, node.span);
  if (Arity::of(node) != arity_of(original)) {
    diagnostics_.report(error(Code::wrong_arity, node.span, "`proceed` takes {} here, but is given {}",
                              arity_of(original).in_words(), Arity::of(node).in_words()));
    return At{node.span}.fail();
  }
  return call_with(node, 0, [&](Strategy call) { return direct(std::move(call), original); });
}

/// Resolves `call(name|s|t)`, which computes its callee's name, as a choice among the program's strategies of that
/// arity.
Strategy Resolver::dynamic_call(const Node& node) {
  const At at{node.span};
  Steps steps;
  const Term name = computed(build(node[0]), steps);
  steps.push_back(call_with(node, 1, [&](const Strategy& call) {
    const Arity arity{call.strategies.size(), call.terms.size()};
    // A strategy can be called by its plain or its mangled name. Both are first mapped to its id, so that its call is
    // generated only once.
    const Term number = variable_term(temporary());
    Steps numberings;
    Strategy choice{Strategy::Kind::choice, node.span};
    for (Group& group : globals_.own_groups()) {
      if (group.arity != arity || group.name.find('%') != std::string_view::npos) continue;
      const Term own = word_term(detail::integer(definition_of(group)));
      for (const std::string& text : {std::string(group.name), compiled_name(group.name, arity)}) {
        numberings.push_back(at.then(at.match(constant_term(text)), at.build(own)));
      }
      choice.parts.push_back(at.where(at.then(at.build(number), at.match(own))));
      choice.parts.push_back(direct(call, definition_of(group)));
    }
    Strategy numbering = at.where(at.then(at.then(at.build(name), at.choice(std::move(numberings))), at.match(number)));
    // Every branch passes the same arguments, so they become local definitions of a `let` around the whole choice.
    Strategy shared =
        at.of(Strategy::Kind::let, choice.parts.empty() ? at.fail() : at.then(std::move(numbering), std::move(choice)));
    for (const DefinitionId passed : call.strategies) {
      core::Definition::Kind& kind = unit_.definitions[passed].kind;
      if (kind != core::Definition::Kind::argument) continue;
      kind = core::Definition::Kind::local;
      shared.strategies.push_back(passed);
    }
    return shared;
  }));
  return at.sequence(std::move(steps));
}

Strategy Resolver::traversal(Strategy::Kind kind, const Node& node) {
  Strategy result{kind, node.span};
  if (watches(trace::Role::traversal)) {
    result.strategies = {
        in_place(node[0].span, [&] { return watched(trace::Role::next_child, node.span, strategy(node[0])); })};
    return watched(trace::Role::traversal, node.span, std::move(result));
  }
  result.strategies = {argument(node[0])};
  passed_.push_back({arities_.called_with({}, 0), types_[result.strategies[0]], node[0].span, in_library()});
  return result;
}

/// Makes an anonymous definition for a strategy argument, with the strategy that `body` returns.
DefinitionId Resolver::in_place(const Span& span, const Body& body) {
  const DefinitionId id = add_definition(core::Definition::Kind::argument, unit_.definitions[current_].name, span, {});
  define_in_place(id, body);
  return id;
}

/// Defines `C(s1, ..., sn)` as a strategy, for a constructor `C` that the definition `user` passes by name.
DefinitionId Resolver::congruence_definition(const Node& name, std::size_t arity, DefinitionId user) {
  const DefinitionId id = add_definition(core::Definition::Kind::global, name.text, name.span, {arity, 0});
  unit_.definitions[id].is_in_library = unit_.definitions[user].is_in_library;
  std::vector<Node> parts;
  for (const DefinitionId parameter : unit_.definitions[id].parameters) {
    parts.push_back({Kind::reference, name.span, formatted("s%{}", parts.size())});
    locals_.add(parts.back().text, parameter);
  }
  define_in_place(id, [&] { return named_congruence(name, parts); });
  locals_.truncate(locals_.size() - arity);
  return id;
}

/// Resolves a strategy argument to a definition. For a name that is defined with several arities, returns a placeholder
/// that choose_overloads() resolves later.
DefinitionId Resolver::argument(const Node& node) {
  const auto as_written = [&] { return in_place(node.span, [&] { return strategy(node); }); };
  if (node.kind != Kind::reference) return as_written();

  Overload overload{0, node, {}};
  const auto add = [&](Arity arity, std::function<DefinitionId()> meaning) {
    if (std::ranges::none_of(overload.meanings, [&](const auto& nearer) { return nearer.first == arity; })) {
      overload.meanings.emplace_back(arity, std::move(meaning));
    }
  };
  for (const DefinitionId local : locals_.named(node.text)) {
    if (unit_.definitions[local].kind != core::Definition::Kind::parameter) {
      add(arity_of(local), [local] { return local; });
    } else if (overload.meanings.empty()) {
      return local;
    }
  }
  for (Group* group : globals_.strategies(node.text, in_library())) {
    add(group->arity, [this, group] { return definition_of(*group); });
  }
  for (const std::size_t arity : globals_.term_arities(node.text, in_library())) {
    add({arity, 0}, [this, node, arity, user = current_] { return congruence_definition(node, arity, user); });
  }
  if (globals_.modules().maybe_defined.contains(node.text))  // Its arity is not known.
    return add_definition(core::Definition::Kind::parameter, {}, node.span, {});
  if (overload.meanings.empty()) return as_written();
  if (overload.meanings.size() == 1) return overload.meanings[0].second();
  overload.placeholder = add_definition(core::Definition::Kind::parameter, {}, node.span, {});
  return overloads_.emplace_back(std::move(overload)).placeholder;
}

/// Unifies the type of each strategy argument with that of its parameter. The library's calls go first, so that a
/// conflict is reported at the user's call.
void Resolver::unify_passed_arities() {
  std::stable_partition(passed_.begin(), passed_.end(), [](const PassedStrategy& each) { return each.is_in_library; });
  for (const PassedStrategy& each : std::exchange(passed_, {})) arities_.unify(each.wanted, each.given, each.span);
}

/// Resolves each overloaded argument whose required arity is known, or with `must_choose` all of them. Returns true if
/// it resolved any.
bool Resolver::choose_overloads(bool must_choose) {
  return std::erase_if(overloads_, [&](const Overload& overload) {
           const std::optional<Arity> needed = arities_.arity(types_[overload.placeholder]);
           if (!needed && !must_choose) return false;
           const auto fits = std::ranges::find_if(
               overload.meanings, [&](const auto& meaning) { return meaning.first == needed.value_or(Arity()); });
           const DefinitionId meant = (fits != overload.meanings.end() ? *fits : overload.meanings[0]).second();
           chosen_[overload.placeholder] = meant;
           arities_.unify(types_[overload.placeholder], types_[meant], overload.name.span);
           return true;
         }) > 0;
}

}  // namespace pleach::internal::stratego::resolve

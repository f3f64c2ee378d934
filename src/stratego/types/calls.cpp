// Calls, and the strategies that they pass.
#include "stratego/types/checker.hpp"

namespace pleach::internal::stratego::types {
namespace {

std::span<const Node> arguments_in(const Node& call, std::size_t group) {
  return call.children.empty() ? std::span<const Node>() : call[group].children;
}

std::string_view shown_name(const Strategy& strategy) { return strategy.name.substr(0, strategy.name.find('%')); }

/// Whether the library's strategy fails as soon as its argument does. Any other is taken to handle that failure.
bool needs_success(const Strategy& callee) {
  static const std::set<std::string_view> names = {"foldl", "foldr",     "foldr1", "list",        "map",
                                                   "map1",  "mapconcat", "option", "reverse-map", "thread-map",
                                                   "unzip", "zip",       "io-wrap"};
  return callee.home != nullptr && names.contains(callee.name);
}

/// Whether the library's traversal applies its argument to a term before it does so to that term's children.
bool is_top_down(const Strategy& callee) {
  return callee.home != nullptr && (callee.name == "topdown" || callee.name.ends_with("td"));
}

}  // namespace

TypeRef Checker::call(const Node& node, TypeRef input) {
  Strategy* callee = names_[node].strategy;
  if (callee == nullptr) return untyped_call(node, nullptr, input);
  note_call(*callee, input);
  if (callee->role == Strategy::Role::recursion) {
    TypeRef& inputs = known(*callee).input;
    inputs = relations_.join(inputs, input);
    return types_.unknown;
  }
  const std::vector<Scheme>& schemes = schemes_of(*callee);
  const bool has_type =
      !schemes.empty() && Arity{schemes[0].strategies.size(), schemes[0].terms.size()} == Arity::of(node);
  if (!has_type) return untyped_call(node, callee, input);
  return schemes.size() == 1 ? typed_call(node, *callee, schemes[0], input, {}) : overloaded_call(node, *callee, input);
}

void Checker::note_call(const Strategy& callee, TypeRef input) {
  if (callee.home != nullptr || context_.global == nullptr) return;
  const bool is_local_input = input == context_.input && context_.definition != context_.global;
  const bool is_on_rebuilt =
      input == types_.rebuilt || is_local_input || (input->kind == Type::Kind::subterm && context_.may_be_rebuilt);
  if (callee.role == Strategy::Role::parameter) rebuilds_ |= is_on_rebuilt;
  if (callee.role != Strategy::Role::global) return;
  findings_.calls.push_back({.caller = context_.global,
                             .callee = &callee,
                             .passes_input = input == context_.input,
                             .is_on_current = context_.application == Application::current,
                             .is_tried = context_.application == Application::tried,
                             .is_on_rebuilt = is_on_rebuilt,
                             .expects_failure = context_.expects_failure});
}

/// Notes that a rule which is applied to `input` turns terms of type `from` into ones of type `to`.
void Checker::note_rewrite(TypeRef input, TypeRef from, TypeRef to) {
  if (input->kind != Type::Kind::subterm || !context_.is_rewriting || from->is_opaque()) return;
  for (const TypeRef each : relations_.alternatives(view(to))) {
    if (!each->has_variables && !relations_.overlap(each, from)) findings_.rewrites.push_back({from, each});
  }
}

TypeRef Checker::untyped_call(const Node& node, Strategy* callee, TypeRef input) {
  for (const Node& term : arguments_in(node, 1)) build(term, input);
  const Setting handled(context_.expects_failure, true);
  const bool is_summarised =
      callee != nullptr && callee->home == nullptr && callee->is_plain() && callee->role != Strategy::Role::parameter;
  const bool may_rebuild = !is_summarised || callee->role != Strategy::Role::global || known(*callee).rebuilds;
  for (const Node& passed : arguments_in(node, 0)) on_subterms(passed, may_rebuild, nullptr);
  if (!is_summarised) return types_.unknown;
  if (known(*callee).cases) return apply_cases(node, *callee, input);
  // A global strategy that has no summary yet is recursive, and this call is checked again once it has one.
  return callee->role == Strategy::Role::global ? types_.diverging : types_.unknown;
}

/// Returns the likely result of an untyped strategy, from the summary of its clauses.
TypeRef Checker::apply_cases(const Node& node, const Strategy& callee, TypeRef input) {
  const Known& summary = known(callee);
  const TypeRef seen = view(input);
  TypeRef accepted = types_.never;
  TypeRef result = types_.never;
  for (const Case& each : *summary.cases) {
    if (!relations_.overlap(seen, each.input)) continue;
    accepted = relations_.join(accepted, each.input);
    note_rewrite(input, each.input, each.result);
    const TypeRef narrowed = input->is_dynamic() && !each.input->is_dynamic() ? each.input : input;
    result = relations_.join(result, types_.substituted(each.result, [&](TypeRef variable) {
      return variable == summary.input ? narrowed : nullptr;
    }));
  }
  if (accepted->is_never() && !summary.cases->empty()) {
    if (context_.is_in_test) return types_.unknown;
    Diagnostic mistake =
        error(Code::never_matches, node.span, "`{}` always fails here: it takes `{}`, but the term is `{}`",
              shown_name(callee), text_of(inferred(callee).input), text_of(seen));
    report(with_binding(std::move(mistake), context_.subject, seen)
               .see(callee.clauses[0]->span, formatted("`{}` is defined here", shown_name(callee))),
           false, seen);
    return types_.diverging;
  }
  if (seen->is_opaque() && !accepted->is_never()) narrow(input, types_.likely(accepted));
  if (result == types_.rebuilt) return result;
  if ((result->is_never() || result == types_.diverging) && !context_.is_typed) return types_.diverging;
  if (result->is_never() || result->is_dynamic())
    return callee.role == Strategy::Role::global ? types_.dynamic : types_.unknown;
  return result == input ? input : types_.likely(result);
}

/// Checks a call of a library strategy that has several types.
TypeRef Checker::overloaded_call(const Node& node, Strategy& callee, TypeRef input) {
  TypeList terms;
  for (const Node& term : arguments_in(node, 1)) terms.push_back(build(term, input));
  const TypeRef given = view(types_.tuple({input, types_.tuple(terms)}));
  std::vector<const Scheme*> possible;
  TypeRef accepted = types_.never;
  // A last type for any input stands for tuples of the lengths that have no type of their own.
  const auto is_for_input = [&](const Scheme& each) {
    return each.input->kind == Type::Kind::tuple && each.input->has_head_of(*given->parts[0]);
  };
  const auto closest = std::ranges::find_if(schemes_of(callee), is_for_input);
  const bool has_own_length = closest != schemes_of(callee).end();
  for (const Scheme& each : schemes_of(callee)) {
    if (has_own_length && each.input->is_dynamic()) continue;
    const TypeRef wanted =
        Instance(types_, each.variables).erased(types_.tuple({each.input, types_.tuple(each.terms)}));
    if (!relations_.overlap(given, wanted)) continue;
    possible.push_back(&each);
    accepted = relations_.join(accepted, wanted->parts[0]);
    if (relations_.is_subtype(given, wanted)) break;
  }
  if (possible.size() <= 1) {
    const TypeRef result = typed_call(node, callee,
                                      !possible.empty() ? *possible[0]
                                      : has_own_length  ? *closest
                                                        : schemes_of(callee)[0],
                                      input, terms);
    return types_.likely(result, given->has_likely_parts);
  }
  for (const Node& passed : arguments_in(node, 0)) on_subterms(passed, true, nullptr);
  TypeRef result = types_.never;
  for (const Scheme* each : possible) {
    Instance instance(types_, each->variables);
    relations_.bind(each->input, each->input->is_variable() ? input : view(input), instance);
    for (std::size_t i = 0; i < terms.size(); ++i) relations_.bind(each->terms[i], terms[i], instance);
    result = relations_.join(result, each->strategies.empty() ? instance.applied_to(each->result) : types_.unknown);
  }
  if (view(input)->is_opaque()) narrow(input, types_.likely(accepted));
  return types_.likely(result, result->kind == Type::Kind::one_of || !result->parts.empty());
}

/// Returns what `callee` demands of a term. A strategy of the library fails on a term that it cannot use, so it needs
/// no check at run time.
Expectation Checker::needed_by(const Strategy& callee, TypeRef type, Purpose purpose) const {
  const bool is_checked = callee.home == nullptr && context_.global != nullptr;
  if (context_.is_typed) return {type, is_checked ? Demand::subtype : Demand::overlap, is_checked, std::move(purpose)};
  // Untyped code is refused only if it is sure to go wrong.
  const bool refuses = (is_checked || context_.is_stratego2) && !context_.expects_failure;
  return {type, refuses ? Demand::overlap : Demand::hint, is_checked, std::move(purpose)};
}

/// `terms` are the types of the term arguments, if those have been checked already.
TypeRef Checker::typed_call(const Node& node, Strategy& callee, const Scheme& scheme, TypeRef input, TypeList terms) {
  Instance instance(types_, scheme.variables);
  const bool are_built = !terms.empty();
  for (std::size_t i = 0; i < scheme.terms.size(); ++i) {
    const Expectation expected = needed_by(callee, instance.erased(scheme.terms[i]),
                                           {Purpose::Role::term_argument, shown_name(callee), i, scheme.span});
    const TypeRef term = are_built ? conform(node[1][i], terms[i], &expected, RunTimeCheck::Place::term)
                                   : build(node[1][i], input, &expected);
    relations_.bind(scheme.terms[i], scheme.terms[i]->is_variable() ? term : view(term), instance);
  }
  check_input(node, callee, scheme, input, instance);
  const bool handles_failure = !scheme.strategies.empty() && !needs_success(callee);
  const Setting handled(context_.expects_failure, context_.expects_failure || handles_failure);
  const Setting tried(context_.application, handles_failure ? Application::tried : context_.application);
  const TypeRef verdict = check_arguments(node, callee, scheme, instance);
  const TypeRef result =
      scheme.form == Scheme::Form::preserving ? preserved(input, verdict) : instance.applied_to(scheme.result);
  return types_.likely(result, !has_trusted_result(callee, scheme));
}

/// Whether every term that `callee` returns has been shown or checked to have its declared type.
bool Checker::has_trusted_result(const Strategy& callee, const Scheme& scheme) {
  if (callee.home != nullptr) return true;
  const bool has_variables = scheme.form == Scheme::Form::preserving || scheme.result->has_variables;
  switch (callee.role) {
    case Strategy::Role::global: return callee.is_plain() && (!has_variables || !known(callee).is_unproven);
    case Strategy::Role::local: return !has_variables;
    default: break;
  }
  // No check is put around an argument that takes arguments itself, or that is passed by a call that is not seen here.
  const bool is_exposed = context_.global != nullptr && names_.has_unseen_calls(*context_.global);
  return has_variables || (scheme.strategies.empty() && scheme.terms.empty() && !is_exposed);
}

void Checker::check_input(const Node& node, const Strategy& callee, const Scheme& scheme, TypeRef input,
                          Instance& instance) {
  if (scheme.input->is_dynamic()) return;
  if (instance.value_of(scheme.input) != nullptr) return relations_.bind(scheme.input, input, instance);
  Expectation expected =
      needed_by(callee, instance.erased(scheme.input), {Purpose::Role::input, shown_name(callee), 0, scheme.span});
  // A type variable stands for any type, so a call on such a term can only be meant to select.
  const bool selects = context_.application == Application::tried ||
                       (input->kind == Type::Kind::variable && !expected.type->is_variable());
  if (selects && expected.demand == Demand::subtype && !expected.type->has_variables) expected.demand = Demand::overlap;
  const std::size_t earlier_checks = findings_.checks.size();
  const TypeRef checked = conform(node, input, &expected, RunTimeCheck::Place::before);
  if (findings_.checks.size() > earlier_checks) {
    findings_.checks.back().selects = selects;
    if (context_.application == Application::current) findings_.checks.back().as_tried = context_.global;
  }
  relations_.bind(scheme.input, checked->is_variable() ? view(checked) : checked, instance);
  if (view(input)->is_variable() && !expected.type->is_variable())
    narrow(input, types_.likely(expected.type, !expected.is_enforced));
}

/// Checks the strategy arguments, and binds the variables of their results. Returns what preserving_argument() says of
/// the worst of those that are declared as `TP`.
TypeRef Checker::check_arguments(const Node& node, Strategy& callee, const Scheme& scheme, Instance& instance) {
  const Nodes passed = arguments_in(node, 0);
  const std::size_t mark = bindings_.mark();
  const Findings::Mark found = findings_.mark();
  // An argument's result may be its own input, as in `repeat(s)`, so a wider result takes another round.
  for (std::size_t round = 0;; ++round) {
    const bool is_last = round == 2 || !may_retry();
    const Setting loops(context_.loops, context_.loops + 1);
    TypeRef verdict = nullptr;
    TypeList inputs;
    for (std::size_t i = 0; i < passed.size(); ++i) {
      const Scheme& parameter = scheme.strategies[i];
      const Expectation expected = needed_by(callee, instance.erased(parameter.result),
                                             {Purpose::Role::strategy_result, shown_name(callee), i, scheme.span});
      const TypeRef input =
          inputs.emplace_back(is_last ? instance.erased(parameter.input) : instance.applied_to(parameter.input));
      if (parameter.form == Scheme::Form::preserving) {
        const TypeRef own = preserving_argument(passed[i], !is_top_down(callee));
        verdict =
            verdict == nullptr || own == nullptr ? (own != nullptr ? own : verdict) : relations_.join(verdict, own);
        continue;
      }
      const bool takes_arguments = !parameter.strategies.empty() || !parameter.terms.empty();
      const Expected wanted = takes_arguments ? nullptr : &expected;
      const TypeRef result = parameter.input->is_dynamic()
                                 ? on_subterms(passed[i], parameter.result->is_dynamic(), wanted)
                                 : argument(passed[i], input, wanted);
      relations_.bind(parameter.result, result, instance);
    }
    bool is_settled = true;
    for (std::size_t i = 0; i < passed.size() && !is_last; ++i) {
      const TypeRef now = instance.applied_to(scheme.strategies[i].input);
      if (relations_.is_subtype(now, inputs[i]) &&
          relations_.is_subtype(types_.certain(now), types_.certain(inputs[i])))
        continue;
      is_settled &= passed.size() == 1 && callee.is_plain() && !parameters_.is_repeated(callee, i);
    }
    if (is_settled) return verdict;
    ++retries_;
    bindings_.undo(mark);
    findings_.undo(found);
  }
}

/// Checks a strategy argument, which the callee may call any number of times.
TypeRef Checker::argument(const Node& node, TypeRef input, Expected expected) {
  Branches branches = start_branches(nullptr);
  branches.count = 1;  // It may not be called at all.
  add_branch(branches, input, [&] { return passed_strategy(node, input, expected); });
  return finish(std::move(branches));
}

TypeRef Checker::passed_strategy(const Node& node, TypeRef input, Expected expected) {
  const names::Meaning meaning = node.kind == Kind::reference ? names_[node] : names::Meaning();
  if (meaning.is_partial) {
    if (meaning.strategy != nullptr) note_call(*meaning.strategy, types_.fresh(Type::Kind::subterm));
    return types_.unknown;
  }
  // A parameter that is passed on may take arguments, and a check around it would hide that.
  if (meaning.strategy != nullptr && meaning.strategy->role == Strategy::Role::parameter) {
    const std::vector<Scheme>& schemes = schemes_of(*meaning.strategy);
    if (!schemes.empty() && (!schemes[0].strategies.empty() || !schemes[0].terms.empty())) return types_.unknown;
  }
  return strategy(node, input, expected);
}

/// Checks a strategy argument that may be applied to any term. `may_rebuild` says that the callee may have applied it
/// to that term's children first.
TypeRef Checker::on_subterms(const Node& node, bool may_rebuild, Expected expected) {
  const Setting rewriting(context_.is_rewriting, false);
  const Setting folding(context_.may_be_rebuilt, may_rebuild);
  const Setting tried(context_.application, Application::tried);
  const TypeRef subterm = types_.fresh(Type::Kind::subterm);
  TypeRef result = types_.never;
  Branches branches = start_branches(nullptr);
  branches.count = 1;  // It may not be called at all.
  add_branch(branches, types_.unknown,
             [&] { return result = without(subterm, passed_strategy(node, subterm, expected)); });
  finish(std::move(branches));
  return result;
}

/// Checks a strategy that a traversal applies to terms of any type. Returns null if it certainly keeps their types,
/// `never` if it likely does, and otherwise the type of what the traversal returns.
TypeRef Checker::preserving_argument(const Node& node, bool may_rebuild) {
  const Setting rewriting(context_.is_rewriting, true);
  const Setting folding(context_.may_be_rebuilt, may_rebuild);
  const Setting tried(context_.application, Application::tried);
  const TypeRef subterm = types_.fresh(Type::Kind::subterm);
  const TypeRef result = argument(node, subterm, nullptr);
  if (relations_.is_subtype(types_.certain(result), subterm)) return nullptr;
  if (relations_.is_subtype(result, subterm) || (result == types_.diverging && context_.is_typed)) return types_.never;
  return result == types_.unknown && context_.is_typed ? types_.unknown : types_.rebuilt;
}

/// Returns the result of a traversal of `input`, given the verdict of preserving_argument().
TypeRef Checker::preserved(TypeRef input, TypeRef verdict) {
  if (verdict != nullptr && !verdict->is_never()) return verdict;
  // The result is another term, so what is later found out about it says nothing of the input.
  if (input->kind == Type::Kind::input) input = without(input, input);
  return input == types_.rebuilt ? input : types_.likely(input, verdict != nullptr);
}

}  // namespace pleach::internal::stratego::types

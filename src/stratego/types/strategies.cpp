// Stratego's operators and congruences.
#include "stratego/types/checker.hpp"

namespace pleach::internal::stratego::types {

/// Returns the type of the strategy's result.
TypeRef Checker::strategy(const Node& node, TypeRef input, Expected expected) {
  TypeRef result = nullptr;
  switch (node.kind) {
    case Kind::build: return build(node[0], input, expected);
    case Kind::applied: return build(node, input, expected);
    case Kind::sequence: {
      bool fails = false;
      for (const Node& step : node.children) {
        input = strategy(step, input, &step == &node.children.back() && !fails ? expected : nullptr);
        fails |= input->is_never();
      }
      return fails ? types_.never : input;
    }
    case Kind::choice: return choice(node, input, expected);
    case Kind::guarded:
    case Kind::conditional: return guarded(node, input, expected);
    case Kind::cases: return cases(node, input, expected);
    case Kind::let: return let(node, input, expected);
    case Kind::recursion: return recursion(node, input, expected);
    case Kind::scope:
    case Kind::fresh:
    case Kind::lambda: return strategy(node.children.back(), input, expected);
    case Kind::dynamic_scope: other_parts(node[0], input); return strategy(node[1], input, expected);
    case Kind::rule: return rule(node, input, expected);
    case Kind::reference:
    case Kind::call:
      result = names_[node].is_constructor
                   ? congruence(node, node.children.empty() ? Nodes() : node[0].children, input, expected)
                   : call(node, input);
      // The test holds of a term whose type says otherwise only if that type is a wrong guess.
      if (is_pure_test(node))
        result = relations_.is_subtype(view(input), result) && !input->has_likely_parts ? input : narrow(input, result);
      break;
    case Kind::quoted_congruence: result = congruence(node, node.children, input, expected); break;
    case Kind::tuple_congruence: result = tuple_congruence(node, input, expected); break;
    case Kind::list_congruence: result = list_congruence(node, input, expected); break;
    default: result = plain_strategy(node, input);
  }
  return conform(node, result, expected, RunTimeCheck::Place::after);
}

/// Checks a strategy that makes no use of an expectation.
TypeRef Checker::plain_strategy(const Node& node, TypeRef input) {
  switch (node.kind) {
    case Kind::nothing:
    case Kind::id: return input;
    case Kind::fail: return types_.never;
    case Kind::match:
    case Kind::literal_congruence: return match_current(node[0], input);
    case Kind::then_match: return match_current(node[1], strategy(node[0], input));
    case Kind::assignment: {
      const Setting subject(context_.subject, &node[1]);
      return match_current(node[0], build(node[1], input));
    }
    case Kind::where:
    case Kind::with: {
      const TypeRef result = strategy(node[0], input);
      return result->is_never() || is_pure_test(node[0]) ? result : input;
    }
    case Kind::negation: {
      const Setting tested(context_.is_in_test, true);
      const std::size_t mark = bindings_.mark();
      test(node[0], input);
      bindings_.undo(mark);
      return input;
    }
    case Kind::all:
    case Kind::one:
    case Kind::some: return traversal(node, input);
    case Kind::type_test:
    case Kind::cast: return type_test(node, input);
    case Kind::annotated_congruence: strategy(node[1], types_.any_list); return strategy(node[0], input);
    case Kind::exploded_congruence: {
      strategy(node[0], types_.unknown);
      const Setting inside(context_.is_in_explode, node[1].kind == Kind::literal_congruence);
      strategy(node[1], types_.any_list);
      return types_.unknown;
    }
    case Kind::dynamic_rules:
      for (const Node& item : node.children) dynamic_rule(item, input);
      return input;
    case Kind::fork:
      other_parts(node[2], input);
      other_parts(node[3], input);
      return strategy(node[1], strategy(node[0], input));
    case Kind::fixed_point:
      other_parts(node[1], input);
      other_parts(node[2], input);
      return strategy(node[0], input);
    case Kind::dynamic_call: build(node[0], input); [[fallthrough]];
    case Kind::primitive:
    case Kind::proceed:
      for (const Node& term : node.children.back().children) build(term, input);
      for (const Node& passed : node.children.end()[-2].children) on_subterms(passed, true, nullptr);
      return types_.unknown;
    case Kind::unparsed: bind_unparsed(node); return types_.unknown;
    default: return types_.unknown;
  }
}

/// Builds the labels and computed names in a list of dynamic rules.
void Checker::other_parts(const Node& node, TypeRef input) {
  for (const Node& part : node.children) {
    const Node& term = part.kind == Kind::rule_name ? part[0] : part;
    if (term.is_present()) build(term, input);
  }
}

/// Whether the strategy returns the term that it is given, so that the type of its result is one of that term.
bool Checker::is_pure_test(const Node& node) const {
  switch (node.kind) {
    case Kind::id:
    case Kind::type_test:
    case Kind::literal_congruence:
    case Kind::where:
    case Kind::negation: return true;
    case Kind::match: {
      bool has_projection = false;
      syntax::for_each_node(node[0], [&](const Node& part) {
        has_projection |= part.kind == Kind::wrapped || part.kind == Kind::applied;
      });
      return !has_projection;
    }
    case Kind::sequence:
    case Kind::choice: return std::ranges::all_of(node.children, [&](const Node& part) { return is_pure_test(part); });
    case Kind::reference: {
      const Strategy* callee = names_[node].strategy;
      const bool tests_kind =
          node.text == "is-string" || node.text == "is-int" || node.text == "is-real" || node.text == "is-list";
      return tests_kind && callee != nullptr && callee->home != nullptr && callee->modifiers.empty();
    }
    default: return false;
  }
}

/// Checks a strategy whose failure is handled.
TypeRef Checker::test(const Node& node, TypeRef input) {
  const Setting handled(context_.expects_failure, true);
  return strategy(node, input);
}

TypeRef Checker::rule(const Node& node, TypeRef input, Expected expected) {
  const std::size_t earlier_reports = findings_.reports.size();
  const TypeRef matched = match_current(node[0], input);
  bool fails = false;
  for (const Node& condition : std::span(node.children).subspan(2))
    fails |= strategy(condition[0], matched)->is_never();
  const TypeRef result = build(node[1], matched, expected);

  // A rule that turns a term into one of another sort may be a step of a fold, as in `bottomup(Add(i, j) -> <add> (i,
  // j))`. The children of its left side then no longer have the sorts of the signature.
  const bool is_unconstrained = input->kind == Type::Kind::input || input->kind == Type::Kind::subterm;
  const TypeRef left = view(input);
  note_rewrite(input, left, result);
  if (is_unconstrained && !left->is_opaque() && (result->is_opaque() || !relations_.overlap(view(result), left))) {
    const auto first = findings_.reports.begin() + static_cast<std::ptrdiff_t>(earlier_reports);
    const auto rests_on_guess = [](const Report& each) { return each.is_guess; };
    if (input->kind == Type::Kind::subterm && context_.may_be_rebuilt)
      findings_.reports.erase(std::remove_if(first, findings_.reports.end(), rests_on_guess), findings_.reports.end());
    for (Report& each : std::span(findings_.reports).subspan(earlier_reports)) {
      if (each.is_guess && input->kind == Type::Kind::input) each.unless_folded_by = context_.global;
    }
  }
  return fails ? types_.never : result;
}

Checker::Branches Checker::start_branches(Expected expected) const {
  return {.result = types_.never, .first_report = findings_.reports.size(), .expected = expected};
}

void Checker::add_branch(Branches& branches, TypeRef input, const std::function<TypeRef()>& body) {
  const std::size_t mark = bindings_.mark();
  const std::size_t earlier_reports = findings_.reports.size();
  const TypeRef result = as_input(body(), input);
  Bindings::Changes changes = bindings_.undo(mark);
  if (result->is_never()) return;
  branches.result = relations_.join(branches.result, result);
  ++branches.count;
  branches.is_met |= std::ranges::count(std::span(findings_.reports).subspan(earlier_reports), branches.expected,
                                        &Report::expected) == 0;
  branches.changes.insert(branches.changes.end(), changes.begin(), changes.end());
}

TypeRef Checker::finish(Branches branches) {
  // As in Stratego 2, a choice is accepted if some of its branches have the right type. The others get a warning, and
  // end the program if they are taken.
  for (Report& each : std::span(findings_.reports).subspan(branches.first_report)) {
    if (branches.expected == nullptr || !branches.is_met || each.expected != branches.expected) continue;
    each.diagnostic.severity = Severity::warning;
    if (each.check) findings_.checks.push_back(*std::exchange(each.check, std::nullopt));
    each.expected = nullptr;
  }
  bindings_.merge(std::move(branches.changes), branches.count, types_, relations_);
  // Likewise, branches with no common type are checked when they run.
  return types_.likely(branches.result, branches.result->kind == Type::Kind::one_of && branches.expected == nullptr);
}

TypeRef Checker::choice(const Node& node, TypeRef input, Expected expected) {
  const Setting handled(context_.expects_failure, true);
  Branches branches = start_branches(expected);
  for (const Node& each : node.children) add_branch(branches, input, [&] { return strategy(each, input, expected); });
  return finish(std::move(branches));
}

TypeRef Checker::guarded(const Node& node, TypeRef input, Expected expected) {
  Branches branches = start_branches(expected);
  add_branch(branches, input, [&] {
    const TypeRef passed = [&] {
      const Setting tested(context_.is_in_test, context_.is_in_test || node.kind == Kind::conditional);
      return test(node[0], input);
    }();
    const TypeRef result = strategy(node[1], node.kind == Kind::guarded || is_pure_test(node[0]) ? passed : input,
                                    passed->is_never() ? nullptr : expected);
    return passed->is_never() ? passed : result;
  });
  add_branch(branches, input, [&] {
    if (node[2].is_present()) return strategy(node[2], input, expected);
    return conform(node, input, expected, RunTimeCheck::Place::after);
  });
  return finish(std::move(branches));
}

TypeRef Checker::cases(const Node& node, TypeRef input, Expected expected) {
  const TypeRef subject = strategy(node[0], input);
  Branches branches = start_branches(expected);
  for (std::size_t i = 2; i < node.children.size(); i += 2) {
    add_branch(branches, input, [&] {
      const TypeRef passed = test(node[i], subject);
      const bool is_of_input = is_pure_test(node[0]) && is_pure_test(node[i]) && !passed->is_never();
      return strategy(node[i + 1], is_of_input ? passed : input, expected);
    });
  }
  if (node[1].is_present()) add_branch(branches, input, [&] { return strategy(node[1], input, expected); });
  return finish(std::move(branches));
}

TypeRef Checker::traversal(const Node& node, TypeRef input) {
  const Setting handled(context_.expects_failure, context_.expects_failure || node.kind != Kind::all);
  const TypeRef seen = input->is_list() ? input : view(input);
  if (!seen->is_list() || seen->parts[0]->is_opaque() != (seen->parts[0]->kind == Type::Kind::variable)) {
    const TypeRef verdict = preserving_argument(node[0], false);
    return seen->is_list() ? seen : preserved(input, verdict);
  }
  const TypeRef element = types_.part(seen, 0);
  const Setting tried(context_.application, Application::tried);
  const TypeRef result = argument(node[0], element, nullptr);
  return types_.list(node.kind == Kind::all ? result : relations_.join(element, result));
}

TypeRef Checker::type_test(const Node& node, TypeRef input) {
  const TypeRef stated = sorts_.type_of(node[0]);
  const TypeRef seen = view(input);
  if (node.kind == Kind::cast) {
    const Expectation expected{stated, Demand::overlap, true, {Purpose::Role::ascription}};
    conform(node, input, &expected, RunTimeCheck::Place::after);
  } else if (!relations_.overlap(seen, stated)) {
    report(error(Code::never_matches, node.span, "this test never succeeds: no `{}` is `{}`", text_of(seen),
                 text_of(stated)),
           context_.is_typed && !relations_.overlap(types_.certain(seen), stated), seen);
  }
  if (stated->is_dynamic()) return stated == types_.dynamic && !input->is_variable() ? stated : input;
  // The test cannot tell what a type variable stands for.
  const TypeRef found = types_.substituted(stated, [&](TypeRef /*unused*/) { return types_.unknown; });
  if (!seen->is_opaque() && relations_.is_subtype(types_.certain(seen), found)) return input;
  return narrow(input, node.kind == Kind::cast ? stated : found);
}

TypeRef Checker::congruence(const Node& node, Nodes parts, TypeRef input, Expected expected) {
  const Shape shape = take_constructor(node, parts.size(), input);
  const std::vector<const Constructor*> candidates = candidates_for(node, parts.size(), shape.whole);
  const TypeRef wanted = expected != nullptr ? view(expected->type) : types_.unknown;
  const std::vector<const Constructor*> meant = candidates_for(node, parts.size(), wanted);
  const bool is_told = !wanted->is_opaque() && meant.size() == 1;
  const TypeList arguments = is_told ? argument_types(*meant[0], wanted) : TypeList();
  narrow(input, shape.whole);
  TypeList children;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    std::optional<Expectation> part;
    if (is_told)
      part = {
          arguments[i], expected->demand, false, {Purpose::Role::argument, node.text, i, meant[0]->span, parts.size()}};
    children.push_back(strategy(parts[i], shape.children[i], part ? &*part : nullptr));
  }
  if (std::ranges::any_of(children, &Type::is_never) && std::ranges::none_of(shape.children, &Type::is_never))
    return types_.never;
  if (shape.whole->is_opaque()) return types_.unknown;
  if (children == shape.children && !parts.empty()) return narrow(input, shape.whole);
  TypeRef result = types_.never;
  for (const Constructor* each : is_told ? meant : candidates)
    result = relations_.join(result, constructed(*each, children, types_.never));
  if (result->is_never()) return types_.rebuilt;
  if (parts.empty() && input->is_variable()) return input;
  // A child of no static type may be the result of a fold, and a later pattern must not assume its sort.
  const auto is_changed = [&](std::size_t i) { return children[i]->is_opaque() && !shape.children[i]->is_opaque(); };
  for (std::size_t i = 0; i < children.size() && !context_.is_typed; ++i) {
    if (is_changed(i)) return types_.rebuilt;
  }
  return types_.likely(result, !is_told && candidates.size() > 1);
}

TypeRef Checker::tuple_congruence(const Node& node, TypeRef input, Expected expected) {
  Shape shape = take_tuple(node, node.children.size(), input);
  narrow(input, types_.tuple(shape.children));
  const std::optional<TypeList> wanted = wanted_parts(expected, shape.whole);
  for (std::size_t i = 0; i < node.children.size(); ++i) {
    const std::optional<Expectation> part = wanted ? std::optional(expected->of_part((*wanted)[i])) : std::nullopt;
    shape.children[i] = strategy(node[i], shape.children[i], part ? &*part : nullptr);
  }
  return types_.tuple(std::move(shape.children));
}

TypeRef Checker::list_congruence(const Node& node, TypeRef input, Expected expected) {
  const TypeRef element = take_list(node, input);
  narrow(input, types_.list(node.children.size() == 1 && !node[0].is_present() ? types_.never : element));
  const std::optional<TypeList> wanted = wanted_parts(expected, types_.any_list);
  const TypeRef variable = types_.variable("a");
  Instance result(types_, {&variable, 1});
  *result.value_of(variable) = types_.never;
  for (const Node& part : node.children) {
    if (!part.is_present()) continue;
    const auto shaped = [&](TypeRef type) { return &part == &node.children.back() ? types_.list(type) : type; };
    const std::optional<Expectation> each =
        wanted ? std::optional(expected->of_part(shaped(wanted->front()))) : std::nullopt;
    relations_.bind(shaped(variable), strategy(part, shaped(element), each ? &*each : nullptr), result);
  }
  return types_.list(result.applied_to(variable));
}

}  // namespace pleach::internal::stratego::types

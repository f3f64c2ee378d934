// Translates Stratego's strategy operators into the few of the core language.
#include <algorithm>

#include "stratego/resolve/resolver.hpp"
#include "term/values.hpp"

namespace pleach::internal::stratego::resolve {

Strategy At::match(Term pattern) const {
  if (pattern.kind == Term::Kind::wildcard) return id();
  return {.kind = Strategy::Kind::match, .span = span, .terms = terms(std::move(pattern))};
}

Strategy At::build(Term term) const {
  return {.kind = Strategy::Kind::build, .span = span, .terms = terms(std::move(term))};
}

Strategy At::sequence(Steps steps) const {
  Strategy result{Strategy::Kind::sequence, span};
  for (Strategy& step : steps) {
    if (step.kind == Strategy::Kind::sequence) {
      std::ranges::move(step.parts, std::back_inserter(result.parts));
    } else if (step.kind != Strategy::Kind::id) {
      result.parts.push_back(std::move(step));
    }
  }
  if (result.parts.size() > 1) return result;
  return result.parts.empty() ? id() : std::move(result.parts[0]);
}

Strategy At::then(Strategy first, Strategy second) const {
  return sequence(of(Strategy::Kind::sequence, std::move(first), std::move(second)).parts);
}

Strategy At::guarded(Strategy guard, Strategy then, Strategy otherwise) const {
  Strategy result = of(Strategy::Kind::choice, std::move(guard), std::move(then));
  if (otherwise.kind != Strategy::Kind::choice) otherwise = of(Strategy::Kind::choice, std::move(otherwise), id());
  std::ranges::move(otherwise.parts, std::back_inserter(result.parts));
  return result;
}

Strategy At::choice(Steps alternatives) const {
  if (alternatives.size() <= 1) return alternatives.empty() ? fail() : std::move(alternatives[0]);
  Strategy result{Strategy::Kind::choice, span};
  for (Strategy& alternative : alternatives) {
    result.parts.push_back(std::move(alternative));
    result.parts.push_back(id());
  }
  return result;
}

Steps Resolver::strategies(std::span<const Node> nodes) {
  Steps result;
  for (const Node& node : nodes) result.push_back(strategy(node));
  return result;
}

Strategy Resolver::strategy(const Node& node) {
  const At at{node.span};
  switch (node.kind) {
    case Kind::nothing:
    case Kind::id: return at.id();
    case Kind::fail: return at.fail();
    case Kind::match: return match(node[0]);
    case Kind::build: return build(node[0]);
    case Kind::applied: return build(node);
    case Kind::sequence: return at.sequence(strategies(node.children));
    case Kind::choice: return at.choice(strategies(node.children));
    case Kind::guarded:
    case Kind::conditional: {
      Steps parts = strategies(node.children);
      if (node.kind == Kind::conditional)
        parts[0] = at.where(watched(trace::Role::side_term, node.span, std::move(parts[0])));
      return at.guarded(std::move(parts[0]), std::move(parts[1]), std::move(parts[2]));
    }
    case Kind::cases: return cases(node);
    case Kind::negation: return at.guarded(strategy(node[0]), at.fail(), at.id());
    case Kind::where:
    case Kind::with: return condition(node, strategy(node[0]));
    case Kind::recursion: return recursion(node);
    case Kind::let: return let(node);
    case Kind::scope:
      return scoped(Scope::Owns::none, node.span, [&] {
        for (std::size_t i = 0; i + 1 < node.children.size(); ++i) declare(scopes_.back(), node[i].text);
        return strategy(node.children.back());
      });
    case Kind::fresh: return scoped(Scope::Owns::all, node.span, [&] { return strategy(node[0]); });
    case Kind::then_match: {
      Strategy first = strategy(node[0]);
      return at.then(std::move(first), match(node[1]));
    }
    case Kind::assignment: {
      Strategy first = build(node[1]);
      return at.then(std::move(first), match(node[0]));
    }
    case Kind::lambda:
      return scoped(Scope::Owns::none, node.span, [&] {
        declare_variables_of(node[0][0]);
        return watched(trace::Role::rule, node[0].span, rule(node[0]));
      });
    case Kind::rule: return watched(trace::Role::rule, node.span, rule(node));
    case Kind::all: return traversal(Strategy::Kind::all, node);
    case Kind::one: return traversal(Strategy::Kind::one, node);
    case Kind::some: return traversal(Strategy::Kind::some, node);
    case Kind::reference:
    case Kind::call: return named_call(node);
    case Kind::dynamic_call: return dynamic_call(node);
    case Kind::proceed: return proceed(node);
    case Kind::primitive: return written_primitive(node);
    case Kind::import_term: return import_term(node);
    case Kind::type_test: return type_test(node);
    case Kind::cast: {
      Steps steps;
      Term current = computed(at.id(), steps);
      steps.push_back(sort_check(node, std::move(current)));
      return at.sequence(std::move(steps));
    }
    case Kind::unparsed: bind_names_in(node); return at.id();
    case Kind::literal_congruence: return match(node[0]);
    case Kind::quoted_congruence: return named_congruence(node, node.children);
    case Kind::tuple_congruence:
      return congruence(symbol("", node.children.size(), node.span), node.span, strategies(node.children));
    case Kind::list_congruence: return list_congruence(node);
    case Kind::exploded_congruence:
    case Kind::annotated_congruence: return rebuilding_congruence(node);
    default: diagnostics_.report(error(Code::misplaced, node.span, "expected a strategy here")); return at.fail();
  }
}

Strategy Resolver::condition(const Node& node, Strategy body) {
  const Strategy::Kind kind = node.kind == Kind::with ? Strategy::Kind::with : Strategy::Kind::where;
  return At{node.span}.of(kind, watched(trace::Role::side_term, node.span, std::move(body)));
}

Strategy Resolver::rule(const Node& node) {
  Steps steps;
  steps.push_back(watched(trace::Role::left_side, node[0].span, match(node[0])));
  for (const Node& each : std::span(node.children).subspan(2))
    steps.push_back(condition(each, watched_steps(each[0], false)));
  steps.push_back(watched(trace::Role::right_side, node[1].span, build(node[1])));
  if (options_.keeps_origins && !in_library()) inherit_origin(steps, node.span);
  return At{node.span}.sequence(std::move(steps));
}

/// Adds to the steps of a `rule`, so that its result inherits the origin of the term that it rewrites.
void Resolver::inherit_origin(Steps& rule, const Span& span) {
  Term redex = variable_term(temporary());
  Strategy& first = rule[0].kind == Strategy::Kind::sequence ? rule[0].parts[0] : rule[0];
  // Bind the redex as `x@pattern`, and not in a step of its own, so that a choice of rules still compiles to one match
  // tree.
  if (first.kind == Strategy::Kind::match) {
    first.terms = terms(Term{Term::Kind::variable, redex.value, std::move(first.terms)});
  } else {
    rule.insert(rule.begin(), At{span}.match(redex));
  }
  Term result = computed(At{span}.id(), rule);
  rule.push_back(primitive("inherit_origin", span, terms(std::move(result), std::move(redex))));
}

/// Declares the pattern's variables in the innermost scope.
void Resolver::declare_variables_of(const Node& pattern) {
  if ((pattern.kind == Kind::name && !is_constant(pattern)) || pattern.kind == Kind::alias) {
    declare(scopes_.back(), pattern.text);
  }
  if (pattern.kind != Kind::wrapped && pattern.kind != Kind::applied) {
    for (const Node& part : pattern.children) declare_variables_of(part);
    return;
  }
  // A strategy in the pattern may use outer variables, and bind new ones.
  syntax::for_each_node(pattern, [&](const Node& part) {
    const auto has_it = [&](const Scope& scope) { return scope.names.contains(part.text); };
    const bool is_variable = (part.kind == Kind::name && !is_constant(part)) || part.kind == Kind::alias;
    if (is_variable && std::ranges::none_of(scopes_, has_it)) declare(scopes_.back(), part.text);
  });
}

Strategy Resolver::cases(const Node& node) {
  const At at{node.span};
  Steps steps;
  const Term subject = computed(watched(trace::Role::side_term, node.span, strategy(node[0])), steps);
  Strategy choice{Strategy::Kind::choice, node.span};
  for (std::size_t i = 2; i < node.children.size(); i += 2) {
    choice.parts.push_back(
        at.where(watched(trace::Role::side_term, node.span, at.then(at.build(subject), strategy(node[i])))));
    choice.parts.push_back(strategy(node[i + 1]));
  }
  choice.parts.push_back(node[1].is_present() ? strategy(node[1]) : at.fail());
  choice.parts.push_back(at.id());
  steps.push_back(std::move(choice));
  return at.sequence(std::move(steps));
}

Strategy Resolver::written_primitive(const Node& node) {
  Steps steps;
  std::vector<Term> arguments;
  for (const Node& term : node[1].children) arguments.push_back(built(term, steps));
  const primitives::Primitive* meant = primitives::find_primitive(node.text);
  using primitives::Role;
  if (meant == nullptr || meant->role == Role::compiler_only || (meant->role == Role::library_only && !in_library())) {
    diagnostics_.report(error(Code::unsupported, node.span, "pleach has no primitive `{}`", node.text)
                            .help("call the library's strategy for it instead"));
  } else if (Arity::of(node) != Arity{0, meant->arity}) {
    diagnostics_.report(error(Code::wrong_arity, node.span, "the primitive `{}` takes {}, but is given {}", node.text,
                              Arity{0, meant->arity}.in_words(), Arity::of(node).in_words()));
  } else {
    Strategy call = primitive(node.text, node.span, std::move(arguments));
    // Watch the lookup, so that `--why` can tell that the term matched the structure of a dynamic rule's left side.
    if (meant->role == Role::looks_up_rules) call = watched(trace::Role::condition, node.span, std::move(call));
    steps.push_back(std::move(call));
  }
  return At{node.span}.sequence(std::move(steps));
}

Strategy Resolver::primitive(std::string_view name, const Span& span, std::vector<Term> arguments) {
  auto known = std::ranges::find(unit_.primitives, name, &primitives::Primitive::name);
  if (known == unit_.primitives.end()) known = unit_.primitives.insert(known, primitives::find_primitive(name));
  const auto index = static_cast<std::uint32_t>(known - unit_.primitives.begin());
  return {.kind = Strategy::Kind::primitive, .span = span, .id = index, .terms = std::move(arguments)};
}

Strategy Resolver::type_test(const Node& node) {
  const At at{node.span};
  const Node& type = node[0];
  const Sort sort = runtime_sort(type);
  if (!globals_.signature()->knows(sort)) {
    report_unknown(type.text, [&] { return globals_.unknown_sort(type); });
  }
  if (sort.name == "?") return at.id();
  // These tests are single instructions, and take part in decision trees.
  static const std::map<std::string_view, std::string_view> quick_tests = {
      {"string", "is_string"}, {"int", "is_integer"}, {"char", "is_integer"}, {"real", "is_real"}};
  const auto quick = quick_tests.find(sort.name);
  Steps steps;
  std::vector<Term> arguments = terms(computed(at.id(), steps));
  if (quick == quick_tests.end()) arguments.push_back(constant_term(sort.text()));
  steps.push_back(primitive(quick == quick_tests.end() ? "is_sort" : quick->second, node.span, std::move(arguments)));
  return at.sequence(std::move(steps));
}

/// Resolves a `cast` or an `ascribed` node, as the type checker has left it, to a check of the term `checked`.
Strategy Resolver::sort_check(const Node& check, Term checked) {
  Term sort = constant_term(runtime_sort(check.children.back()).text());
  return primitive(check.number == 1 ? "select_sort" : "cast", check.span,
                   terms(std::move(checked), std::move(sort), constant_term(check.text)));
}

/// Counts each name in text with a syntax error as a bound variable, since it may be one.
void Resolver::bind_names_in(const Node& unparsed) {
  for (const Node& name : unparsed.children) variable(name, true);
}

}  // namespace pleach::internal::stratego::resolve

// Definitions, and the declarations of their types.
#include "stratego/types/checker.hpp"

namespace pleach::internal::stratego::types {
namespace {

/// A summary with more cases than this merges them, so that a call costs little.
constexpr std::size_t max_cases = 12;

/// A summary that has changed this often says nothing from then on.
constexpr std::size_t max_rounds = 6;

bool is_stratego2(const Span& span) { return span.file && has_extension(span.file->path, ".str2"); }

}  // namespace

Findings Checker::run() {
  const std::vector<Strategy*> order = callees_first();
  std::multimap<const Strategy*, std::size_t> callers;
  std::set<std::size_t> waiting;  // As indexes into `order`.
  for (std::size_t i = 0; i < order.size(); ++i) {
    waiting.insert(waiting.end(), i);
    for (const Strategy* callee : order[i]->callees) callers.emplace(callee, i);
  }
  for (auto next = waiting.begin(); !waiting.empty();) {
    const std::size_t index = *next;
    waiting.erase(next);
    if (check_global(*order[index])) {
      for (auto [each, end] = callers.equal_range(order[index]); each != end; ++each) waiting.insert(each->second);
    }
    next = waiting.upper_bound(index);
    if (next == waiting.end()) next = waiting.begin();
  }

  for (Strategy* each : order) {
    findings_.append(std::move(known(*each).findings));
    check_declarations(*each);
  }
  for (const Node* declaration : names_.unmatched_declarations) check_unmatched(*declaration);
  for (const syntax::Module* module : names_.subjects()) check_overlays(*module);
  return std::move(findings_);
}

Checker::Known& Checker::known(const Strategy& strategy) {
  if (strategy.index >= known_.size()) known_.resize(strategy.index + 1);
  return known_[strategy.index];
}

std::vector<Strategy*> Checker::callees_first() const {
  std::set<const Strategy*> unvisited(names_.defined.begin(), names_.defined.end());
  std::vector<Strategy*> order;
  const auto visit = [&](const auto& again, Strategy* strategy) -> void {
    if (unvisited.erase(strategy) == 0) return;
    for (Strategy* callee : strategy->callees) again(again, callee);
    order.push_back(strategy);
  };
  for (Strategy* each : names_.defined) visit(visit, each);
  return order;
}

const std::vector<Scheme>& Checker::schemes_of(Strategy& strategy) {
  std::optional<std::vector<Scheme>>& schemes = known(strategy).schemes;
  if (schemes) return *schemes;
  schemes.emplace();
  if (strategy.home != nullptr && !strategy.modifiers.empty()) return *schemes;
  const bool is_local = strategy.role == Strategy::Role::local;
  for (const Node* declaration : names_.declarations_of(strategy)) {
    schemes->push_back(sorts_.scheme_of(*declaration, is_local ? context_.variables : TypeList()));
  }
  // Stratego 2 lets a strategy have a second type beside `TP`. That one says no more, so it is left out.
  if (strategy.home == nullptr && schemes->size() > 1) {
    const auto preserving = std::ranges::find(*schemes, Scheme::Form::preserving, &Scheme::form);
    *schemes = {preserving != schemes->end() ? *preserving : schemes->front()};
  }
  return *schemes;
}

Scheme Checker::inferred(const Strategy& strategy) {
  Scheme scheme{Scheme::Form::plain, std::vector<Scheme>(strategy.arity.strategies),
                TypeList(strategy.arity.terms, types_.unknown), types_.never, types_.never};
  const Known& summary = known(strategy);
  for (const Case& each : summary.cases.value_or(std::vector<Case>())) {
    scheme.input = relations_.join(scheme.input, each.input);
    scheme.result = relations_.join(scheme.result, types_.substituted(each.result, [&](TypeRef variable) {
      return variable == summary.input ? each.input : nullptr;
    }));
  }
  return scheme;
}

/// Returns whether what the callers know of the strategy has changed.
bool Checker::check_global(Strategy& strategy) {
  Known& facts = known(strategy);
  const std::optional<std::vector<Case>> before = facts.cases;
  context_ = {.global = &strategy};
  is_unproven_ = rebuilds_ = false;
  Bindings::Changes ignored;
  if (strategy.home == nullptr || names_.modules().main_in_library)
    check_definition(strategy, strategy.clauses, ignored);
  check_definition(strategy, strategy.modifiers, ignored);
  facts.findings = std::exchange(findings_, {});
  if (!schemes_of(strategy).empty()) return is_unproven_ && !std::exchange(facts.is_unproven, true);
  if (facts.rounds >= max_rounds) facts.cases = std::vector{Case{types_.unknown, types_.unknown}};
  const bool has_come_to_rebuild = rebuilds_ && !std::exchange(facts.rebuilds, true);
  if (facts.cases == before) return has_come_to_rebuild;
  ++facts.rounds;
  return true;
}

/// Checks some clauses of a strategy, and adds the variables that they bind to `changes`.
void Checker::check_definition(Strategy& strategy, std::span<const Node* const> clauses, Bindings::Changes& changes) {
  if (clauses.empty()) return;
  const std::vector<Scheme>& schemes = schemes_of(strategy);
  Known& summary = known(strategy);
  if (summary.input == nullptr) summary.input = types_.fresh(Type::Kind::input);
  const Setting outer(context_, context_);
  context_.definition = &strategy;
  std::vector<Case> cases;
  for (const Node* clause : clauses) {
    if (strategy.role == Strategy::Role::global) retries_ = 0;
    context_.is_stratego2 = is_stratego2(clause->span);
    // A test in a comment and a line at the prompt have names with blanks. They may well try a wrong term.
    context_.expects_failure |= clause->text.find(' ') != std::string::npos;
    const std::size_t mark = bindings_.mark();
    // The library's types are taken on trust: its definitions are written with primitives, which have none.
    if (schemes.size() == 1 && strategy.home == nullptr) {
      check_typed_clause(*clause, schemes[0]);
    } else {
      add_case(cases, check_untyped_clause(*clause, summary.input));
    }
    std::ranges::copy(bindings_.undo(mark), std::back_inserter(changes));
  }
  summary.cases = std::move(cases);
}

void Checker::check_typed_clause(const Node& clause, const Scheme& scheme) {
  const Setting outer(context_, context_);
  context_.is_typed = true;
  context_.variables.insert(context_.variables.end(), scheme.variables.begin(), scheme.variables.end());
  const bool is_preserving = scheme.form == Scheme::Form::preserving;
  context_.input = is_preserving ? types_.fresh(Type::Kind::variable, "TP") : scheme.input;
  bind_parameters(clause, &scheme);
  const Expectation expected{is_preserving ? context_.input : scheme.result,
                             Demand::subtype,
                             true,
                             {Purpose::Role::result, context_.definition->name, 0, scheme.span}};
  strategy(clause[2], context_.input, &expected);
}

Checker::Case Checker::check_untyped_clause(const Node& clause, TypeRef input) {
  context_.input = input;
  bind_parameters(clause, nullptr);
  const TypeRef result = strategy(clause[2], input);
  const bool is_global = context_.definition == context_.global;
  const auto closed = [&](TypeRef type) {
    return types_.substituted(type, [&](TypeRef variable) -> TypeRef {
      return variable == input || (!is_global && variable->kind == Type::Kind::variable) ? nullptr : types_.unknown;
    });
  };
  return {closed(without(input, input)), closed(result), !result->is_never()};
}

void Checker::add_case(std::vector<Case>& cases, Case added) {
  if (!added.can_succeed) return;
  const auto same = std::ranges::find(cases, added.input, &Case::input);
  if (same == cases.end() && cases.size() < max_cases) return cases.push_back(added);
  Case& merged = same != cases.end() ? *same : cases.back();
  merged = {relations_.join(merged.input, added.input), relations_.join(merged.result, added.result)};
}

void Checker::bind_parameters(const Node& head, const Scheme* scheme) {
  for (std::size_t i = 0; i < head[0].children.size(); ++i) {
    const Strategy* parameter = names_[head[0][i]].strategy;
    const bool has_type = scheme != nullptr && scheme->strategies[i].form != Scheme::Form::dynamic;
    if (parameter != nullptr)
      known(*parameter).schemes = has_type ? std::vector{scheme->strategies[i]} : std::vector<Scheme>();
  }
  for (std::size_t i = 0; i < head[1].children.size(); ++i)
    match_current(head[1][i], scheme != nullptr ? scheme->terms[i] : types_.unknown);
}

void Checker::check_declarations(Strategy& strategy) {
  if (strategy.home != nullptr || strategy.declarations.empty()) return;
  std::array<const Node*, 2> firsts{};  // Of those that are not `TP`, and of those that are.
  for (const Node* each : strategy.declarations) {
    const Scheme scheme = sorts_.scheme_of(*each);
    const Node*& first = firsts[scheme.form == Scheme::Form::preserving ? 1 : 0];
    if (first == nullptr) first = each;
    if (scheme == sorts_.scheme_of(*first)) continue;
    report(error(Code::redeclared, each->span, "`{}` has two types", each->text)
               .see(first->span, "the first is declared here"),
           true);
  }
}

void Checker::check_unmatched(const Node& declaration) {
  if (names_.modules().may_define(declaration.text)) return;
  for (const Strategy* other : names_.globals_named(declaration.text)) {
    if (other->home != nullptr || other->clauses.empty() || !other->declarations.empty()) continue;
    return report(error(Code::wrong_arity, declaration.span, "`{}` is declared with {}, but defined with {}",
                        declaration.text, Arity::of(declaration).in_words(), other->arity.in_words())
                      .see(other->clauses[0]->span, formatted("`{}` is defined here", other->name)),
                  true);
  }
  report(error(Code::undeclared, declaration.span, "`{}` has a type, but no definition", declaration.text)
             .suggest(declaration.text, names_.globals().strategy_names(false)),
         false);
}

void Checker::check_overlays(const syntax::Module& module) {
  for (const syntax::Overlay& overlay : module.overlays) {
    context_ = {};
    retries_ = 0;
    const std::size_t mark = bindings_.mark();
    const std::span<const Constructor* const> declared = sorts_.constructors(overlay.name, overlay.parameters.size());
    if (declared.empty()) {
      build(overlay.term, types_.unknown);
    } else {
      check_overlay(overlay, *declared[0]);
    }
    bindings_.undo(mark);
  }
  for (const Node& declaration : module.overlay_declarations) {
    if (names_.globals().overlay(declaration.text, declaration[0].children.size(), false) != nullptr) continue;
    const auto untyped = std::ranges::find_if(module.overlays, [&](const syntax::Overlay& each) {
      return each.name == declaration.text && sorts_.constructors(each.name, each.parameters.size()).empty();
    });
    if (untyped == module.overlays.end()) continue;
    report(error(Code::wrong_arity, untyped->span, "the overlay `{}` takes {}, but its type has {}", untyped->name,
                 counted(untyped->parameters.size(), "argument"), declaration[0].children.size())
               .see(declaration.span, "the type is declared here"),
           true);
  }
}

void Checker::check_overlay(const syntax::Overlay& overlay, const Constructor& declared) {
  context_.is_typed = true;
  for (const TypeRef variable : declared.variables) {
    if (Instance(types_, {&variable, 1}).erased(declared.result) != declared.result) continue;
    return report(error(Code::wrong_type, declared.span,
                        "`{}` is not in the result of the overlay `{}`, so a match cannot tell what it stands for",
                        variable->name, overlay.name),
                  true);
  }
  syntax::for_each_node(overlay.term, [&](const Node& node) {
    if (node.kind != Kind::alias && (node.kind != Kind::wildcard || node[0].is_present())) return;
    report(error(Code::misplaced, node.span, "an overlay with a type stands for a term, and this part cannot be built")
               .see(declared.span, "the type is declared here")
               .help("`_ t` matches anything and builds `t`"),
           true);
  });
  for (std::size_t i = 0; i < overlay.parameters.size(); ++i) bind(overlay.parameters[i], declared.arguments[i]);
  const Expectation expected{
      declared.result, Demand::subtype, false, {Purpose::Role::result, overlay.name, 0, declared.span}};
  build(overlay.term, types_.unknown, &expected);
}

TypeRef Checker::let(const Node& node, TypeRef input, Expected expected) {
  std::vector<Strategy*> locals;
  for (const Node& clause : std::span(node.children).first(node.children.size() - 1)) {
    Strategy* local = names_[clause].strategy;
    if (local == nullptr || &clause != local->clauses[0]) continue;
    known(*local).cases.reset();
    check_declarations(*local);
    static_cast<void>(schemes_of(*local));
    locals.push_back(local);
  }
  for (Strategy* local : locals) {
    Bindings::Changes changes;
    const Setting handled(context_.expects_failure, true);
    const Setting tried(context_.application, Application::tried);
    check_definition(*local, local->clauses, changes);
    bindings_.merge(std::move(changes), local->clauses.size() + 1, types_, relations_);
  }
  return strategy(node.children.back(), input, expected);
}

TypeRef Checker::recursion(const Node& node, TypeRef input, Expected expected) {
  const Strategy* self = names_[node].strategy;
  if (self == nullptr) return types_.unknown;
  known(*self).input = types_.never;
  if (may_retry()) {
    const Setting loops(context_.loops, context_.loops + 1);
    const std::size_t mark = bindings_.mark();
    const Findings::Mark found = findings_.mark();
    const TypeRef result = strategy(node[0], input, expected);
    // The first round holds for all if the body is applied only to terms of the same type. A variable is one term.
    const TypeRef inputs = known(*self).input;
    const bool is_same = !input->is_variable() && relations_.is_subtype(inputs, input) &&
                         relations_.is_subtype(types_.certain(inputs), types_.certain(input));
    if (inputs->is_never() || (is_same && !input->is_dynamic())) return result;
    ++retries_;
    bindings_.undo(mark);
    findings_.undo(found);
  }
  return on_subterms(node[0], true, expected);
}

void Checker::dynamic_rule(const Node& item, TypeRef input) {
  if (item.kind == Kind::label_scope) return other_parts(item, input);
  const Node& head = item[0];
  if (head[2].is_present()) build(head[2], input);
  Strategy* defined = names_[head].strategy;
  const std::vector<Scheme> none;
  const std::vector<Scheme>& schemes = defined != nullptr ? schemes_of(*defined) : none;
  const Scheme* scheme = schemes.empty() || !schemes[0].variables.empty() ? nullptr : schemes.data();
  // What a call of the rule returns is checked at run time, as the result of untyped code is.
  std::optional<Expectation> result;
  if (scheme != nullptr)
    result = {scheme->result, Demand::overlap, false, {Purpose::Role::result, head.text, 0, scheme->span}};
  const Expected expected = result ? &*result : nullptr;
  if (item.kind == Kind::assign_rule || item.kind == Kind::append_rule) build(item[2], input, expected);

  // What the rule binds is its own.
  const Setting in_key(context_.is_in_key, true);
  const std::size_t mark = bindings_.mark();
  bind_parameters(head, scheme);
  const TypeRef subject = scheme != nullptr ? scheme->input : types_.unknown;
  if (item[1].kind == Kind::rule) {
    rule(item[1], subject, expected);
  } else if (item[1].is_present()) {
    match_current(item[1], subject);
  }
  if (item[1].kind == Kind::rule && item[2].is_present()) build(item[2], input);
  bindings_.undo(mark);
}

}  // namespace pleach::internal::stratego::types

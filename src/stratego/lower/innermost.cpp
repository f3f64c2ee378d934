// The fusion of `innermost(s)` with its rules, after Johann and Visser (2001).
//
// As written, it walks all of each rule's result again. But the parts of the redex are in normal form, and a rule
// with no effects would fail on them as it did before. So only the nodes that the rule builds need a step.
#include <algorithm>

#include "stratego/lower/lowering.hpp"
#include "term/values.hpp"

namespace pleach::stratego::lower {

bool Lowering::is_pure(const Value& value) const {
  if (!value.definition || instances_.traits[*value.definition].has_effects) return false;
  return std::ranges::none_of(unit_.definitions[*value.definition].captured_variables,
                              [&](core::VariableId id) { return unit_.variables[id].is_slot; }) &&
         std::ranges::all_of(value.strategies, [&](const Value& captured) { return is_pure(captured); });
}

bool Lowering::fuses(const Instance& instance) const {
  return instance.role == Role::body && instances_.traits[*instance.callee.definition].is_innermost &&
         passes_.has(ir::Pass::fusion) && !instances_.settings.counts_steps && is_pure(instance.arguments[0]);
}

void Lowering::write_innermost(const Instance& instance, Frame& frame, Operand term) {
  const std::vector<Strategy>& halves = frame.definition->body.parts;
  Innermost state{instance, frame, term, std::nullopt};
  if (instance.role == Role::body) {
    return return_with(call_innermost(Role::innermost_step, *lower(halves[0], term, {&frame}), state));
  }

  const Strategy& rules = halves[1].parts[0];
  inlines_all_rules_ = true;
  std::deque<Frame> frames;
  std::vector<Alternative> alternatives;
  expand(rules, frame, frames, alternatives);
  Tests roots;
  for (const Alternative& each : alternatives) open_tests(each.pattern, term, roots);
  if (roots.size() == alternatives.size()) {
    state.roots.emplace();
    for (const auto& [subject, shape] : roots) state.roots->push_back(shape);
  }

  const Finish finish = [&](Operand result) {
    state.normal_forms.clear();
    return_with(normal_form(result, state));
  };
  Label is_normal = code_.label();
  const Place place{&frame, {&is_normal}, &finish};
  Choice choice{rules, term, place, code_.label()};
  try_in_turn(alternatives, place.failure, choice);
  if (code_.resume(is_normal)) return_with(term);
}

Operand Lowering::normal_form(Operand term, Innermost& state) {
  // The tail of a list is no child of it, so the rules have not seen it.
  if (code_.is_within(term, state.subject) && !code_.is_tail(term)) return term;
  const Fact* fact = code_.fact(term);
  if (term.is_var() && (fact == nullptr || !fact->is_built)) return call_innermost(Role::body, term, state);
  if (term.is_var() && state.normal_forms.contains(term.var())) return state.normal_forms.at(term.var());

  const ir::Shape shape = *code_.shape_of(term);
  Operand result = term;
  if (term.is_var() && shape.value == builtin::cons) {
    result = with_normal_elements(term, state);
  } else if (term.is_var()) {
    Operands fields = fact->fields;
    for (Operand& field : fields) field = normal_form(field, state);
    result = code_.build(static_cast<SymbolId>(shape.value), std::move(fields));
  }
  if (!state.roots || std::ranges::count(*state.roots, shape) > 0)
    result = call_innermost(Role::innermost_step, result, state);
  if (term.is_var()) state.normal_forms.emplace(term.var(), result);
  return result;
}

Operand Lowering::with_normal_elements(Operand list, Innermost& state) {
  if (!list.is_var() || list == state.subject || code_.is_within(list, state.subject)) return list;
  const Fact* fact = code_.fact(list);
  if (fact == nullptr || !fact->is_built) return *lower(state.frame.definition->body.parts[0], list, {&state.frame});
  const Operand head = normal_form(fact->fields[0], state);
  return code_.build(builtin::cons, {head, with_normal_elements(fact->fields[1], state)});
}

Operand Lowering::call_innermost(Role role, Operand term, Innermost& state) {
  const Operand result = call_function(ir::Op::call, {role, state.instance.callee, state.instance.arguments}, term, {});
  return checked(result, true, state.frame.definition->body, std::nullopt, {&state.frame});
}

}  // namespace pleach::stratego::lower

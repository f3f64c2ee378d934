// Lowers a function's parameters and body, and the operators that need no file of their own.
#include "stratego/lower/lowering.hpp"

namespace pleach::internal::stratego::lower {

void Lowering::write(Instance instance, bool is_quiet) {
  const Operands parameters = code_.parameters();
  auto next = parameters.begin();
  const auto parameter = [&] { return *next++; };
  const bool is_closure = instance.role == Role::closure;
  const Operand closure = is_closure ? parameter() : Operand::blank();
  Operands given;
  while (given.size() < instances_.term_count(instance)) given.push_back(parameter());
  std::uint32_t captures = 0;
  Instance::for_each_operand(instance, [&](Operand& operand) {
    operand =
        is_closure ? code_.define({.op = ir::Op::captured, .amount = captures++, .arguments = {closure}}) : parameter();
  });

  const core::Definition& definition = unit_.definitions[instance.callee.definition.value_or(unit_.entries[0])];
  Call call{instance.callee, instance.arguments};
  while (call.strategies.size() < definition.parameters.size()) call.strategies.push_back({.operands = {parameter()}});
  while (call.terms.size() < definition.term_parameters.size()) call.terms.push_back(parameter());

  const Finish finish = [&](Operand result) { return_with(result); };
  const Failure failure{.is_quiet = is_quiet && merges()};
  Outcome result;
  if (instance.role == Role::body || instance.role == Role::innermost_step ||
      (instance.callee.definition && definition.kind == core::Definition::Kind::argument)) {
    Frame frame = frame_for(std::move(call));
    if (instance.role == Role::innermost_step || fuses(instance)) return write_innermost(instance, frame, given);
    result = run_body(given[0], {&frame, failure, &finish});
  } else {
    // This function only forwards the call, so give it a dummy definition that stack traces hide.
    const core::Definition wrapper{core::Definition::Kind::global, definition.name, definition.span, 0, true, true};
    Frame frame{&wrapper};
    result = apply(std::move(call), {.span = definition.span}, given[0], {&frame, failure, &finish});
  }
  if (result) return_with(*result);
}

Outcome Lowering::lower(const Strategy& strategy, Operand term, const Place& place) {
  const bool is_leaf = strategy.parts.empty() && strategy.kind != Strategy::Kind::id;
  if (is_leaf && code_.rule() == no_rule && !place.frame->definition->is_in_library) {
    code_.rule() = site(strategy, *place.frame);
  }
  switch (strategy.kind) {
    case Strategy::Kind::id: return term;
    case Strategy::Kind::fail: fail(strategy, term, place); return std::nullopt;
    case Strategy::Kind::match: return match(strategy, term, place);
    case Strategy::Kind::build: return build(strategy.terms[0], strategy, term, place);
    case Strategy::Kind::update: return update(strategy, term, place);
    case Strategy::Kind::primitive: return call_primitive(strategy, term, place);
    case Strategy::Kind::sequence: return sequence(strategy, term, place);
    case Strategy::Kind::choice: return choose(strategy, term, place);
    case Strategy::Kind::where: {
      const Place inside{.frame = place.frame, .failure = place.failure, .is_guard = place.is_guard};
      return lower(strategy.parts[0], term, inside) ? Outcome(term) : std::nullopt;
    }
    case Strategy::Kind::with: {
      const With with{site(strategy, *place.frame), term};
      return lower(strategy.parts[0], term, {place.frame, {.with = &with}}) ? Outcome(term) : std::nullopt;
    }
    case Strategy::Kind::scope:
      for (const core::VariableId id : strategy.variables) {
        if (unit_.variables[id].is_slot) place.frame->variables.insert_or_assign(id, code_.define({ir::Op::slot}));
      }
      [[fallthrough]];
    case Strategy::Kind::let: return lower(strategy.parts[0], term, place);
    case Strategy::Kind::call: return call(strategy, term, place);
    case Strategy::Kind::all:
    case Strategy::Kind::one:
    case Strategy::Kind::some: return traverse(strategy, term, place);
    case Strategy::Kind::watched: return watched(strategy, term, place);
  }
  return std::nullopt;
}

Outcome Lowering::sequence(const Strategy& strategy, Operand term, const Place& place) {
  Outcome result = term;
  for (const Strategy& step : strategy.parts) {
    const bool is_last = &step == &strategy.parts.back();
    const bool is_first = &step == &strategy.parts.front();
    result = lower(step, *result,
                   {place.frame, place.failure, is_last ? place.finish : nullptr, is_first && place.is_guard});
    if (!result) break;
  }
  return result;
}

RuleId Lowering::site(const Strategy& strategy, Frame& frame) {
  const auto [known, is_new] = frame.sites.emplace(&strategy, no_rule);
  if (is_new) {
    const core::Definition& within = *frame.definition;
    known->second =
        instances_.add_site({within.name, strategy.span, frame.called_at, within.is_in_library, within.is_hidden});
  }
  return known->second;
}

}  // namespace pleach::internal::stratego::lower

// Calls. A call is inlined, or goes to a function specialised for its strategy arguments, or invokes a closure.
#include <algorithm>

#include "stratego/lower/lowering.hpp"

namespace pleach::internal::stratego::lower {
namespace {

/// The Traits::cost up to which two kinds of callee are inlined: a rule that is an alternative of a choice, which can
/// then share tests with its neighbours, and a strategy expression that is written as an argument.
constexpr std::size_t large_cost = 120;

/// The Traits::cost up to which a callee is inlined if it starts by matching a term that its caller has just built,
/// such as a pair of arguments. That term then need not be built.
constexpr std::size_t medium_cost = 30;

/// Once this much cost is inlined into one function, only tiny callees and the rules of a fused `innermost` are still
/// inlined, up to 100 times as much.
constexpr std::size_t max_inlined_cost = 1500;
constexpr std::size_t max_inlined_depth = 24;

// Limits on Value::size() for the strategies that one call passes.
constexpr std::size_t max_inlined_size = 40;
constexpr std::size_t max_specialised_size = 10;

bool mentions(const Value& value, core::DefinitionId id) {
  return std::ranges::any_of(value.strategies,
                             [&](const Value& each) { return each.definition == id || mentions(each, id); });
}

/// Whether it is safe to specialise for `value`. It is not if a strategy in it has captured another instance of its own
/// definition, since that may grow without end, as the argument does in `f(s) = f(try(s))`.
bool is_settled(const Value& value) {
  return !value.definition ||
         (!mentions(value, *value.definition) && std::ranges::all_of(value.strategies, is_settled));
}

}  // namespace

Value Lowering::value_of(core::DefinitionId id, const Frame& frame) const {
  const core::Definition& definition = unit_.definitions[id];
  if (definition.kind == core::Definition::Kind::parameter) return frame.parameters.at(id);
  Value value{id};
  for (const core::VariableId captured : definition.captured_variables)
    value.operands.push_back(frame.variables.at(captured));
  for (const core::DefinitionId captured : definition.captured_parameters) {
    value.strategies.push_back(frame.parameters.at(captured));
  }
  return value;
}

/// Returns the callee and the strategy arguments of a call. The term arguments are left for the caller to build.
Lowering::Call Lowering::call_of(const Strategy& call, const Frame& frame) const {
  Call result{value_of(call.id, frame)};
  for (const core::DefinitionId passed : call.strategies) result.strategies.push_back(value_of(passed, frame));
  return result;
}

Lowering::Frame Lowering::frame_for(Call call) const {
  const core::Definition& definition = unit_.definitions[*call.callee.definition];
  Frame frame{&definition};
  const auto bind = [](auto& map, const auto& names, auto& values) {
    for (std::size_t i = 0; i < names.size(); ++i) map.emplace(names[i], std::move(values[i]));
  };
  bind(frame.variables, definition.captured_variables, call.callee.operands);
  bind(frame.variables, definition.term_parameters, call.terms);
  bind(frame.parameters, definition.captured_parameters, call.callee.strategies);
  bind(frame.parameters, definition.parameters, call.strategies);
  return frame;
}

Lowering::Frame Lowering::inlined_frame(Call call, const Strategy& at, Frame& caller) {
  inlined_cost_ += 1 + instances_.traits[*call.callee.definition].cost;
  Frame frame = frame_for(std::move(call));
  frame.called_at = site(at, caller);
  frame.depth = caller.depth + 1;
  return frame;
}

bool Lowering::inlines(const Call& call, const Strategy& at, const Place& place, bool is_on_built_term) const {
  if (!call.callee.definition || !passes_.has(ir::Pass::inlining)) return false;
  const Traits& traits = instances_.traits[*call.callee.definition];
  std::size_t size = call.callee.size();
  for (const Value& passed : call.strategies) size += passed.size();
  if (place.frame->depth >= max_inlined_depth || size > max_inlined_size) return false;
  // While lowering a fused `innermost` (see innermost.cpp), inline an alias such as `eval = innermost(R)`, even if the
  // conditions of R call it recursively. Then apply() can recognise the `innermost` inside it.
  const Strategy& body = unit_.definitions[*call.callee.definition].body;
  if (innermost_ && body.kind == Strategy::Kind::call && instances_.traits[body.id].is_innermost) return true;
  if (traits.is_loop_head) return false;

  const bool is_passed =
      at.kind == Strategy::Kind::call && unit_.definitions[at.id].kind == core::Definition::Kind::parameter;
  const bool is_rule = traits.starts_with_match && (place.is_guard || is_passed);
  constexpr std::size_t budget_factor = 100;
  if (is_rule && innermost_ && inlined_cost_ < budget_factor * max_inlined_cost) return true;
  if (inlined_cost_ > max_inlined_cost) return traits.cost <= 3 && inlined_cost_ < budget_factor * max_inlined_cost;
  const bool is_argument = unit_.definitions[*call.callee.definition].kind == core::Definition::Kind::argument;
  if (is_rule || is_argument) return traits.cost <= large_cost;
  return traits.cost <= (is_on_built_term && traits.starts_with_match ? medium_cost : small_cost);
}

Outcome Lowering::run_body(Operand term, const Place& place) {
  const core::Definition& definition = *place.frame->definition;
  if (instances_.settings.counts_steps && definition.kind != core::Definition::Kind::argument) {
    primitive(*primitives::find_primitive("count_step"), {}, definition.body, term, place);
  }
  return lower(definition.body, term, place);
}

Outcome Lowering::call(const Strategy& strategy, Operand term, const Place& place) {
  std::optional<Operands> terms = build_all(strategy, term, place);
  if (!terms) return std::nullopt;
  Call call = call_of(strategy, *place.frame);
  call.terms = std::move(*terms);
  return apply(std::move(call), strategy, term, place);
}

Outcome Lowering::apply(Call call, const Strategy& at, Operand term, const Place& place) {
  if (is_own_innermost(call)) return normal_form(term);
  if (inlines(call, at, place, code_.is_built(term))) {
    Frame frame = inlined_frame(std::move(call), at, *place.frame);
    return run_body(term, {&frame, place.failure, place.finish, place.is_guard});
  }
  if (call.callee.definition) {
    const Operand result = call_function(ir::Op::call, {Role::body, std::move(call.callee), std::move(call.strategies)},
                                         {term}, call.terms, place.failure.is_traced());
    return checked(result, true, at, std::nullopt, place);
  }
  Operands held;
  Operands arguments{call.callee.operands[0], term};
  for (Value& passed : call.strategies) {
    make_closure(passed, held);
    arguments.push_back(passed.operands[0]);
  }
  arguments.insert(arguments.end(), call.terms.begin(), call.terms.end());
  const Operand result = code_.define({.op = ir::Op::invoke, .arguments = arguments});
  keep_alive(arguments, std::move(held));
  return checked(result, true, at, std::nullopt, place);
}

Outcome Lowering::traverse(const Strategy& strategy, Operand term, const Place& place) {
  const bool is_all = strategy.kind == Strategy::Kind::all;
  if (const auto shape = code_.shape_of(term); shape && shape->kind == ir::Shape::Kind::word) {
    if (!is_all) fail(strategy, term, place);
    return is_all ? Outcome(term) : std::nullopt;
  }
  const ir::Op op = is_all ? ir::Op::all : strategy.kind == Strategy::Kind::one ? ir::Op::one : ir::Op::some;
  // When `one` or `some` fails, it starts a trace of its own.
  const Operand result = call_function(
      op, {is_all ? Role::all_visitor : Role::failing_visitor, value_of(strategy.strategies[0], *place.frame)}, {term},
      {}, is_all && place.failure.is_traced());
  return checked(result, true, strategy, is_all ? std::nullopt : Outcome(term), place);
}

/// `is_traced` says whether a failure of the callee may be reported to the user.
Operand Lowering::call_function(ir::Op op, Instance instance, Operands arguments, const Operands& terms,
                                bool is_traced) {
  Operands held;
  generalise(instance, held);
  Instance::for_each_operand(instance, [&](Operand operand) { arguments.push_back(operand); });
  arguments.insert(arguments.end(), terms.begin(), terms.end());
  const ir::FunctionId callee = instances_.function_for(instance);
  if (is_traced) instances_.require_trace(callee);
  const Operand result = code_.define({.op = op, .id = callee, .arguments = arguments});
  keep_alive(arguments, std::move(held));
  return result;
}

/// Turns into closures the strategy arguments for which `instance` should not be specialised. Adds to `held` what must
/// stay alive for as long as those closures are used.
void Lowering::generalise(Instance& instance, Operands& held) {
  const auto for_each_passed = [&](const auto& visit) {
    std::ranges::for_each(instance.callee.strategies, visit);
    std::ranges::for_each(instance.arguments, visit);
  };
  for_each_passed([&](Value& passed) {
    if (passed.size() > max_specialised_size || !is_settled(passed)) make_closure(passed, held);
  });
  if (!instances_.has_room_for(instance)) for_each_passed([&](Value& passed) { make_closure(passed, held); });
}

/// Turns a known strategy into a closure. Adds to `held` what must stay alive for as long as the closure is used.
void Lowering::make_closure(Value& value, Operands& held) {
  if (!value.definition) return;
  Instance instance{Role::closure, std::move(value)};
  generalise(instance, held);
  Operands captures;
  Instance::for_each_operand(instance, [&](Operand operand) { captures.push_back(operand); });
  held.insert(held.end(), captures.begin(), captures.end());
  value = {.operands = {
               code_.define({.op = ir::Op::closure, .id = instances_.function_for(instance), .arguments = captures})}};
  held.push_back(value.operands[0]);
}

/// Keeps `held`, and the slots among the `arguments` of the preceding call, alive until that call has returned.
void Lowering::keep_alive(const Operands& arguments, Operands held) {
  std::ranges::copy_if(arguments, std::back_inserter(held), [&](Operand each) { return code_.is_slot(each); });
  if (!held.empty()) code_.put({.op = ir::Op::keep_alive, .arguments = std::move(held)});
}

}  // namespace pleach::internal::stratego::lower

// The fusion of `innermost(s)` with its rules, after Johann and Visser (2001).
//
// As written, `innermost` traverses the whole result of each rule again. But the parts of the redex are in normal form,
// and a rule with no effects would fail on them as it did before. So only the nodes that the rule builds need a *step*:
// an attempt to rewrite a term whose children are in normal form.
//
// Each such node has a known symbol. It gets a step function of its own, with only that symbol's rules, which takes the
// arguments and builds the node only if no rule applies. That is the function that a rewrite system would have.
#include <algorithm>
#include <pleach/detail/strategies.hpp>

#include "stratego/lower/lowering.hpp"
#include "term/values.hpp"

namespace pleach::internal::stratego::lower {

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

void Lowering::write_innermost(const Instance& instance, Frame& frame, const Operands& given) {
  const std::vector<Strategy>& halves = frame.definition->body.parts;
  Innermost& state = innermost_.emplace(Innermost{instance, frame, instances_.roots_of(instance)});
  if (instance.role == Role::body) {
    return return_with(call_innermost(Role::innermost_step, {*lower(halves[0], given[0], {&frame})}));
  }

  Operand term = Operand::blank();
  if (!instance.root) {
    term = given[0];
    state.redex = term;
  } else {
    const bool is_node = instance.root->kind == ir::Shape::Kind::node;
    term = is_node ? code_.build(static_cast<SymbolId>(instance.root->value), given)
                   : Operand::of_word(instance.root->value);
    for (const Operand argument : given) state.normal.insert(argument.var());
  }

  const Strategy& rules = halves[1].parts[0];
  std::deque<Frame> frames;
  std::vector<Alternative> alternatives;
  gather_rules(rules, frame, frames, alternatives);
  inlined_cost_ = 0;
  if (!instance.root) {
    Tests tests;
    for (const Alternative& each : alternatives) open_tests(each.pattern, term, tests);
    std::erase_if(tests, [](const auto& test) { return literal_in(test.second).has_value(); });
    if (tests.size() == alternatives.size()) state.roots.emplace();
    for (std::size_t i = 0; state.roots && i < tests.size(); ++i) state.roots->insert(tests[i].second);
  }

  const Finish finish = [&](Operand result) { return_with(normal_form(result)); };
  Label is_normal = code_.label();
  const Place place{&frame, {&is_normal}, &finish};
  Choice choice{rules, term, place, code_.label()};
  try_in_turn(alternatives, place.failure, choice);
  if (!code_.resume(is_normal)) return;
  // No rule applies. Build the term with `stuck`, because a `build` would make the function own arguments that it
  // otherwise only inspects.
  const bool is_stuck = instance.root && term.is_var();
  return_with(
      is_stuck
          ? code_.define({.op = ir::Op::stuck, .id = static_cast<SymbolId>(instance.root->value), .arguments = given})
          : term);
}

/// Appends the alternatives of `rules` to `into`, like expand(). It also looks inside recursive definitions, such as
/// rules whose conditions normalise a term.
void Lowering::gather_rules(const Strategy& rules, Frame& frame, std::deque<Frame>& frames,
                            std::vector<Alternative>& into) {
  constexpr std::size_t max_depth = 8;
  constexpr std::size_t max_frames = 20000;
  if (const auto guards = instances_.guards_for(rules, innermost_->instance.root)) {
    for (const Strategy* guard : *guards) gather_rules(*guard, frame, frames, into);
    return;
  }
  const Term* pattern = leading_pattern(unit_, rules);
  const std::optional<ir::Shape> shape = pattern == nullptr ? std::nullopt : shape_of(*pattern);
  if (shape && innermost_->instance.root && shape != innermost_->instance.root) return;
  if (rules.kind == Strategy::Kind::call && rules.terms.empty() && passes_.has(ir::Pass::inlining) &&
      frame.depth < max_depth && frames.size() < max_frames) {
    Call call = call_of(rules, frame);
    const std::optional<core::DefinitionId> id = call.callee.definition;
    if (id && !instances_.traits[*id].is_innermost && std::ranges::count(innermost_->open, *id) == 0) {
      Frame& inner = frames.emplace_back(inlined_frame(std::move(call), rules, frame));
      innermost_->open.push_back(*id);
      gather_rules(inner.definition->body, inner, frames, into);
      innermost_->open.pop_back();
      return;
    }
  }
  into.push_back({&rules, nullptr, &frame, pattern});
}

bool Lowering::is_own_innermost(const Call& call) const {
  return innermost_ && innermost_->instance.role == Role::innermost_step &&
         call.callee == innermost_->instance.callee && call.strategies == innermost_->instance.arguments;
}

bool Lowering::is_rewritten(ir::Shape shape) const { return !innermost_->roots || innermost_->roots->contains(shape); }

/// Whether `term` lies within a term in normal form. If it is the tail of a list, only its elements are known to be
/// normal: a tail is not a child of the list, so the rules have not been tried on it.
bool Lowering::is_part_of_normal_form(Operand term) const {
  const Operand root = code_.root_of(term);
  return term.is_var() && (innermost_->normal.contains(root.var()) || (root == innermost_->redex && root != term));
}

Operand Lowering::normal_form(Operand term) {
  NormalForms known;
  return normal_form(term, known);
}

Operand Lowering::normal_form(Operand term, NormalForms& known) {
  if (is_part_of_normal_form(term) && !code_.is_tail(term)) return term;
  const Fact* fact = code_.fact(term);
  const bool has_known_children = fact != nullptr && fact->is_built && !detail::may_be_opaque(fact->shape.value);
  if (term.is_var() && !has_known_children) return call_innermost(Role::body, {term});
  if (term.is_var() && known.contains(term.var())) return known.at(term.var());

  const ir::Shape shape = *code_.shape_of(term);
  Operand result = term;
  if (term.is_var() && shape.value == builtin::cons) {
    result = with_normal_elements(term, known);
    if (is_rewritten(shape)) result = call_innermost(Role::innermost_step, {result});
  } else {
    Operands fields = term.is_var() ? fact->fields : Operands();
    for (Operand& field : fields) field = normal_form(field, known);
    if (innermost_->roots && is_rewritten(shape)) {
      result = call_innermost(Role::innermost_step, fields, shape);
    } else {
      if (term.is_var()) result = code_.build(static_cast<SymbolId>(shape.value), std::move(fields));
      if (!innermost_->roots) result = call_innermost(Role::innermost_step, {result});
    }
  }
  if (result.is_var()) innermost_->normal.insert(result.var());
  if (term.is_var()) known.emplace(term.var(), result);
  return result;
}

Operand Lowering::with_normal_elements(Operand list, NormalForms& known) {
  if (!list.is_var() || list == innermost_->redex || is_part_of_normal_form(list)) return list;
  const Fact* fact = code_.fact(list);
  Frame& frame = innermost_->frame;
  if (fact == nullptr || !fact->is_built) return *lower(frame.definition->body.parts[0], list, {&frame});
  const Operand head = normal_form(fact->fields[0], known);
  return code_.build(builtin::cons, {head, with_normal_elements(fact->fields[1], known)});
}

Operand Lowering::call_innermost(Role role, const Operands& given, std::optional<ir::Shape> root) {
  Instance instance{role, innermost_->instance.callee, innermost_->instance.arguments, root};
  const Operand result = call_function(ir::Op::call, std::move(instance), given, {}, true);
  innermost_->normal.insert(result.var());
  return checked(result, true, innermost_->frame.definition->body, std::nullopt, {&innermost_->frame});
}

}  // namespace pleach::internal::stratego::lower

// Lowers the matching and the building of terms.
#include <pleach/detail/leaves.hpp>

#include "stratego/lower/lowering.hpp"
#include "term/values.hpp"

namespace pleach::internal::stratego::lower {
namespace {

/// A variable-free term of up to this many nodes is built where it is used, and not kept as a ground term, so that a
/// match that follows can see its parts.
constexpr std::size_t max_built_in_place = 2;

bool is_list_term(const Term& term) {
  return (term.kind == Term::Kind::application && term.id() == builtin::cons) ||
         (term.kind == Term::Kind::word && term.value == empty_list);
}

}  // namespace

std::optional<ir::Shape> Lowering::shape_of(const Term& pattern) {
  if (pattern.kind == Term::Kind::word) return ir::Shape{ir::Shape::Kind::word, pattern.value};
  if (pattern.kind == Term::Kind::application) return ir::Shape{ir::Shape::Kind::node, pattern.value};
  return std::nullopt;
}

/// Returns the shape that a pattern's root tests for, like shape_of(). For a literal, returns its literal_shape().
std::optional<ir::Shape> Lowering::test_for(const Term& pattern) {
  return pattern.kind == Term::Kind::literal ? literal_shape(pattern.id()) : shape_of(pattern);
}

/// If literal number `literal` is a short string, returns the shape of its key; see pleach/detail/leaves.hpp.
std::optional<ir::Shape> Lowering::string_key(std::uint32_t literal) const {
  const auto* text = std::get_if<std::string>(&unit_.literals[literal]);
  if (text == nullptr || !detail::has_string_key(text->size())) return std::nullopt;
  Word bytes = 0;
  text->copy(reinterpret_cast<char*>(&bytes), text->size());
  return ir::Shape{ir::Shape::Kind::word, detail::string_key(bytes, text->size())};
}

/// Emits a comparison of `term` with literal number `literal`. The first target is for a term that differs, and the
/// second for one that is equal.
PathBuilder::Branches Lowering::compare_with_literal(Operand term, std::uint32_t literal) {
  if (const std::optional<ir::Shape> key = string_key(literal)) {
    PathBuilder::Branches branches = code_.select(unchecked_primitive("string_key", {term}), {*key}, false);
    std::swap(branches.targets[0], branches.targets[1]);
    return branches;
  }
  const Operand value =
      code_.define({.op = ir::Op::ground, .id = instances_.ground_index({Term::Kind::literal, literal})});
  return code_.branch({ir::Exit::Kind::if_failed, {unchecked_primitive("is_literal", {term, value})}}, 2);
}

/// Lowers `?p`. Variables are bound only after all tests have passed, so a match that fails binds nothing.
Outcome Lowering::match(const Strategy& strategy, Operand term, const Place& place) {
  const std::function<void()> miss = [&] {
    place.is_guard ? mismatch(strategy, term, place) : fail(strategy, term, place);
  };
  std::vector<Occurrence> occurrences;
  if (!fits(strategy.terms[0], term, occurrences, miss)) return std::nullopt;

  auto& variables = place.frame->variables;
  std::map<core::VariableId, Operand> newly_bound;
  for (const auto& [variable, subterm] : occurrences) {
    const core::VariableId id = variable->id();
    Outcome value;
    if (const auto earlier = newly_bound.find(id); earlier != newly_bound.end()) {
      value = earlier->second;
    } else if (variable->binding != core::Binding::unbound) {
      value = unit_.variables[id].is_slot ? code_.define({.op = ir::Op::load, .arguments = {variables.at(id), subterm}})
                                          : variables.at(id);
    }
    if (value && !are_equal(*value, subterm, miss)) return std::nullopt;
    if (variable->binding != core::Binding::bound) newly_bound.emplace(id, subterm);
  }
  for (const auto& [id, subterm] : newly_bound) {
    if (unit_.variables[id].is_slot) {
      code_.put({.op = ir::Op::store, .arguments = {variables.at(id), subterm}});
    } else {
      variables.insert_or_assign(id, subterm);
    }
  }
  return term;
}

/// Emits the tests of the structure of `term` against `pattern`, and lists the pattern's variables in `occurrences`.
/// `miss` writes the code for a failed test. Returns false if the pattern is known not to match.
bool Lowering::fits(const Term& pattern, Operand term, std::vector<Occurrence>& occurrences,
                    const std::function<void()>& miss) {
  if (pattern.kind == Term::Kind::wildcard) return true;
  if (pattern.kind == Term::Kind::variable) {
    occurrences.push_back({&pattern, term});
    return pattern.parts.empty() || fits(pattern.parts[0], term, occurrences, miss);
  }
  const std::optional<ir::Shape> wanted = test_for(pattern);
  const std::optional<ir::Shape> known = code_.shape_of(term);
  if (known && known != wanted) {
    miss();
    return false;
  }
  if (!known) {
    const bool is_literal = pattern.kind == Term::Kind::literal;
    const PathBuilder::Branches branches =
        is_literal ? compare_with_literal(term, pattern.id()) : code_.select(term, {*wanted});
    code_.enter(branches, is_literal ? 0 : 1);
    miss();
    code_.enter(branches, is_literal ? 1 : 0);
    code_.reveal(term, *wanted);
  }
  for (std::size_t i = 0; i < pattern.parts.size(); ++i) {
    if (!fits(pattern.parts[i], code_.fact(term)->fields[i], occurrences, miss)) return false;
  }
  return true;
}

bool Lowering::are_equal(Operand left, Operand right, const std::function<void()>& miss) {
  if (left == right) return true;
  if (!left.is_var() && !right.is_var()) {
    miss();
    return false;
  }
  const PathBuilder::Branches branches = code_.branch({ir::Exit::Kind::if_equal, {left, right}}, 2);
  code_.enter(branches, 1);
  miss();
  code_.enter(branches, 0);
  return true;
}

/// Whether a term should become a ground term, which is built once for each run.
bool Lowering::is_ground(const Term& term) {
  constexpr std::size_t open = ~std::size_t{0};
  const auto closed_size = [&](const auto& again, const Term& each) -> std::size_t {
    // A term that a fused `innermost` may rewrite must not become a ground term. If it is built in place, the function
    // for its symbol's rules can be called directly.
    const bool is_redex = innermost_ && innermost_->roots && shape_of(each) && is_rewritten(*shape_of(each));
    if (each.kind == Term::Kind::variable || is_redex) return open;
    if (each.parts.empty()) return 0;
    if (const auto known = closed_sizes_.find(&each); known != closed_sizes_.end()) return known->second;
    std::size_t size = each.id() == builtin::cons && !is_list_term(each.parts[1]) ? open : 1;
    for (const Term& part : each.parts) {
      const std::size_t more = again(again, part);
      size = size == open || more == open ? open : size + more;
    }
    return closed_sizes_[&each] = size;
  };
  const std::size_t size = passes_.has(ir::Pass::ground_terms) ? closed_size(closed_size, term) : open;
  return term.kind == Term::Kind::literal || (size != open && size > max_built_in_place);
}

std::optional<Operands> Lowering::build_all(const Strategy& strategy, Operand term, const Place& place) {
  Operands results;
  for (const Term& each : strategy.terms) {
    const Outcome result = build(each, strategy, term, place);
    if (!result) return std::nullopt;
    results.push_back(*result);
  }
  return results;
}

Outcome Lowering::build(const Term& built, const Strategy& at, Operand term, const Place& place) {
  if (built.kind == Term::Kind::word) return Operand::of_word(built.value);
  if (built.kind == Term::Kind::variable) {
    const Operand value = place.frame->variables.at(built.id());
    if (!unit_.variables[built.id()].is_slot) return value;
    if (built.binding == core::Binding::bound)
      return code_.define({.op = ir::Op::load, .arguments = {value, Operand::blank()}});
    return checked(code_.define({.op = ir::Op::load, .arguments = {value}}), false, at, term, place);
  }
  if (is_ground(built)) {
    const Operand ground = code_.define({.op = ir::Op::ground, .id = instances_.ground_index(built)});
    if (innermost_ && innermost_->roots) innermost_->normal.insert(ground.var());
    if (built.kind == Term::Kind::literal) code_.note(ground, {.shape = literal_shape(built.id()), .is_literal = true});
    return ground;
  }

  Operands arguments;
  for (const Term& part : built.parts) {
    const Outcome argument = build(part, at, term, place);
    if (!argument) return std::nullopt;
    arguments.push_back(*argument);
  }
  const bool may_be_improper = built.id() == builtin::cons && !is_list_term(built.parts[1]);
  if (may_be_improper && !check_tail(arguments[1], at, place)) return std::nullopt;
  return code_.build(built.id(), std::move(arguments));
}

/// Writes a test that `tail` is a list, unless that is known. Returns false if it is known not to be one.
bool Lowering::check_tail(Operand tail, const Strategy& at, const Place& place) {
  const std::vector<ir::Shape> lists{{ir::Shape::Kind::word, empty_list}, {ir::Shape::Kind::node, builtin::cons}};
  if (code_.is_list(tail)) return true;
  if (code_.shape_of(tail)) {
    fail(at, tail, place);
    return false;
  }
  Label is_list = code_.label();
  const PathBuilder::Branches branches = code_.select(tail, lists);
  for (std::size_t edge = 0; edge < branches.targets.size(); ++edge) {
    code_.enter(branches, edge);
    edge < lists.size() ? code_.go_to(is_list) : fail(at, tail, place);
  }
  return code_.resume(is_list).has_value();
}

Outcome Lowering::update(const Strategy& strategy, Operand term, const Place& place) {
  std::optional<Operands> fields = build_all(strategy, term, place);
  if (!fields || (strategy.id == builtin::cons && !check_tail((*fields)[1], strategy, place))) return std::nullopt;
  const Fact* before = code_.fact(term);
  if (before != nullptr && before->fields == *fields) return term;
  if (before != nullptr && before->is_built) return code_.build(strategy.id, std::move(*fields));
  Operands arguments{term};
  arguments.insert(arguments.end(), fields->begin(), fields->end());
  const Operand result = code_.define({.op = ir::Op::update, .arguments = std::move(arguments)});
  code_.note(result, {{ir::Shape::Kind::node, strategy.id}, std::move(*fields)});
  return result;
}

}  // namespace pleach::internal::stratego::lower

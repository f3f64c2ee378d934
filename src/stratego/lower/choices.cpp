// Choices. Neighbouring alternatives that test the same subterm share one test, so a choice of rules becomes one match
// tree. No alternative is copied: when all those in a branch have failed, the next group of neighbours tests afresh.
#include <algorithm>

#include "stratego/lower/lowering.hpp"

namespace pleach::internal::stratego::lower {
namespace {

/// A choice compares a term in turn with up to this many literals that have no key (see pleach/detail/leaves.hpp). With
/// more, it looks the term up in a hash table.
constexpr std::size_t few_literals = 4;

bool is_id(const Strategy& strategy) { return strategy.kind == Strategy::Kind::id; }

}  // namespace

/// Whether the strategy has the form `a <+ b <+ c`, with no guarded choice `a < b + c` among its alternatives.
bool Lowering::is_plain_choice(const Strategy& strategy) {
  for (std::size_t i = 1; i < strategy.parts.size(); i += 2) {
    if (!is_id(strategy.parts[i])) return false;
  }
  return strategy.kind == Strategy::Kind::choice;
}

/// Whether alternatives are merged into match trees. Counting steps or tracing would reveal the ones that are skipped.
bool Lowering::merges() const {
  return passes_.has(ir::Pass::match_trees) && !instances_.settings.counts_steps &&
         unit_.detail == trace::Detail::nothing;
}

Outcome Lowering::choose(const Strategy& strategy, Operand term, const Place& place) {
  Choice choice{strategy, term, place, code_.label()};
  std::ranges::copy_if(strategy.variables, std::back_inserter(choice.bound),
                       [&](core::VariableId id) { return !unit_.variables[id].is_slot; });
  // A last alternative such as `(undo; fail)` only cleans up; see failures.cpp. It needs special care only if the
  // failure goes into a stack trace or is reported to a watcher, or if the cleanup itself prints the trace.
  const Strategy* cleanup = cleanup_of(strategy);
  if (cleanup != nullptr && !place.failure.is_traced() && place.failure.open_sites == 0 && !reads_trace(*cleanup)) {
    cleanup = nullptr;
  }
  std::vector<Alternative> alternatives;
  for (std::size_t i = 0; i < strategy.parts.size() && &strategy.parts[i] != cleanup; i += 2) {
    const Strategy& guard = strategy.parts[i];
    if (!merges()) {
      alternatives.push_back(
          {&guard, is_id(strategy.parts[i + 1]) ? nullptr : &strategy.parts[i + 1], place.frame, nullptr});
    } else if (is_id(strategy.parts[i + 1])) {
      expand(guard, *place.frame, choice.frames, alternatives);
    } else {
      alternatives.push_back(alternative(guard, &strategy.parts[i + 1], *place.frame));
    }
  }
  Label caught = code_.label();
  Failure otherwise = cleanup == nullptr ? place.failure : Failure{.label = &caught, .is_rethrown = true};
  // If this choice is not at the start of an enclosing alternative, then a pattern that does not match here is an
  // ordinary failure of that alternative.
  if (!place.is_guard) {
    otherwise.has_matched.reset();
    otherwise.on_mismatch = nullptr;
  }
  try_in_turn(alternatives, otherwise, choice);
  if (cleanup != nullptr && code_.resume(caught)) clean_up(*cleanup, term, place);

  const std::optional<Operands> joined = code_.resume(choice.join, 1 + choice.bound.size());
  if (!joined) return std::nullopt;
  for (std::size_t i = 0; i < choice.bound.size(); ++i)
    place.frame->variables.insert_or_assign(choice.bound[i], (*joined)[1 + i]);
  return joined->front();
}

/// Appends `guard` to `into` as one or more alternatives, looking through nested choices and the calls that are
/// inlined. `frames` keeps the frames of those calls.
void Lowering::expand(const Strategy& guard, Frame& frame, std::deque<Frame>& frames, std::vector<Alternative>& into) {
  if (is_plain_choice(guard) && cleanup_of(guard) == nullptr) {
    for (std::size_t i = 0; i < guard.parts.size(); i += 2) expand(guard.parts[i], frame, frames, into);
    return;
  }
  if (guard.kind == Strategy::Kind::call && guard.terms.empty()) {
    if (Call call = call_of(guard, frame); inlines(call, guard, {.frame = &frame, .is_guard = true})) {
      Frame& inner = frames.emplace_back(inlined_frame(std::move(call), guard, frame));
      return expand(inner.definition->body, inner, frames, into);
    }
  }
  into.push_back(alternative(guard, nullptr, frame));
}

/// Makes an Alternative, and finds the pattern that its guard starts by matching. In a guard `!x; ?p`, as in a case of
/// a `switch`, that pattern tests `x` and not the current term.
Lowering::Alternative Lowering::alternative(const Strategy& guard, const Strategy* then, Frame& frame) const {
  for (const Strategy* at = &guard; at != nullptr; at = first_part(*at)) {
    if (at->kind != Strategy::Kind::sequence || at->parts[0].kind != Strategy::Kind::build) continue;
    const Term& built = at->parts[0].terms[0];
    if (built.kind != Term::Kind::variable || unit_.variables[built.id()].is_slot) break;
    return {&guard, then, &frame, leading_pattern(unit_, at->parts[1]), frame.variables.at(built.id())};
  }
  return {&guard, then, &frame, leading_pattern(unit_, guard)};
}

/// Adds to `tests` the outermost tests of `pattern` against `term` whose outcome is not known yet. Returns false if the
/// pattern is known not to match.
bool Lowering::open_tests(const Term* pattern, Operand term, Tests& tests) const {
  while (pattern != nullptr && pattern->kind == Term::Kind::variable) {
    pattern = pattern->parts.empty() ? nullptr : pattern->parts.data();
  }
  const std::optional<ir::Shape> wanted = pattern == nullptr ? std::nullopt : test_for(*pattern);
  if (!wanted) return true;
  const std::optional<ir::Shape> known = code_.shape_of(term);
  if (!known) tests.emplace_back(term, *wanted);
  if (known != wanted) return !known;
  for (std::size_t i = 0; i < pattern->parts.size(); ++i) {
    if (!open_tests(&pattern->parts[i], code_.fact(term)->fields[i], tests)) return false;
  }
  return true;
}

void Lowering::try_in_turn(std::span<const Alternative> all, Failure otherwise, Choice& choice) {
  std::vector<Alternative> alternatives;
  std::vector<Tests> tests;
  for (const Alternative& each : all) {
    if (Tests open; open_tests(each.pattern, each.subject.value_or(choice.term), open)) {
      alternatives.push_back(each);
      tests.push_back(std::move(open));
    }
  }
  if (alternatives.empty()) return mismatch(choice.strategy, choice.term, {choice.place.frame, otherwise});

  const bool may_end_in_mismatch = otherwise.is_traced() && (!merges() || !tests.back().empty());
  for (std::size_t first = 0; first < alternatives.size();) {
    // Find the subterm that the longest run of alternatives, from `first` on, tests.
    std::size_t count = 1;
    Outcome subterm;
    for (const auto& [tested, shape] : tests[first]) {
      std::size_t end = first;
      while (end < tests.size() && std::ranges::count(tests[end], tested, &Tests::value_type::first) > 0) ++end;
      if (end - first > count) subterm = tested;
      count = std::max(count, end - first);
    }
    Label next = code_.label();
    Label matched = code_.label();
    Failure failure = otherwise;
    if (first + count < alternatives.size()) {
      if (may_end_in_mismatch && !otherwise.has_matched) otherwise.has_matched = code_.define({ir::Op::slot});
      failure = otherwise.has_matched ? Failure{.label = &matched,
                                                .is_rethrown = true,
                                                .has_matched = otherwise.has_matched,
                                                .on_mismatch = &next}
                                      : Failure{&next};
    }
    if (subterm) {
      dispatch(*subterm, std::span(alternatives).subspan(first, count), std::span(tests).subspan(first, count), failure,
               choice);
    } else {
      try_one(alternatives[first], failure, choice);
    }
    if (code_.resume(matched)) {
      code_.put({.op = ir::Op::store, .arguments = {*otherwise.has_matched, Operand::blank()}});
      code_.go_to(next);
    }
    if (!code_.resume(next)) return;
    first += count;
  }
}

/// Emits one test of `term`, which all the `alternatives` inspect. In the branch for each shape, tries the alternatives
/// that expect that shape.
void Lowering::dispatch(Operand term, std::span<const Alternative> alternatives, std::span<const Tests> tests,
                        Failure otherwise, Choice& choice) {
  std::vector<ir::Shape> shapes;
  std::vector<ir::Shape> literals;
  std::map<ir::Shape, std::vector<Alternative>> groups;
  for (std::size_t i = 0; i < alternatives.size(); ++i) {
    const ir::Shape shape = std::ranges::find(tests[i], term, &Tests::value_type::first)->second;
    if (!groups.contains(shape)) (literal_in(shape) ? literals : shapes).push_back(shape);
    groups[shape].push_back(alternatives[i]);
  }
  const auto try_group = [&](ir::Shape shape) {
    code_.reveal(term, shape);
    try_in_turn(groups[shape], otherwise, choice);
  };
  // Emits a select on `selected`. For cases[i] it tries the alternatives that expect the shape meant[i]. Afterwards the
  // current block is the one for no case.
  const auto select = [&](Operand selected, const std::vector<ir::Shape>& cases, const std::vector<ir::Shape>& meant) {
    const PathBuilder::Branches branches = code_.select(selected, cases, selected == term);
    for (std::size_t i = 0; i < cases.size(); ++i) {
      code_.enter(branches, i);
      try_group(meant[i]);
    }
    code_.enter(branches, cases.size());
  };

  if (!shapes.empty()) select(term, shapes, shapes);
  const auto has_key = [&](ir::Shape each) { return string_key(*literal_in(each)).has_value(); };
  std::vector<ir::Shape> short_strings;
  std::ranges::copy_if(literals, std::back_inserter(short_strings), has_key);
  std::erase_if(literals, has_key);
  if (!short_strings.empty()) {
    std::vector<ir::Shape> keys;
    keys.reserve(short_strings.size());
    for (const ir::Shape each : short_strings) keys.push_back(*string_key(*literal_in(each)));
    select(unchecked_primitive("string_key", {term}), keys, short_strings);
  }
  if (literals.size() > few_literals) {
    std::vector<ir::Shape> indices;
    indices.reserve(literals.size());
    for (const ir::Shape each : literals)
      indices.push_back({ir::Shape::Kind::word, detail::integer(*literal_in(each))});
    select(unchecked_primitive("literal_index", {term}), indices, literals);
  } else {
    for (const ir::Shape each : literals) {
      const PathBuilder::Branches differs = compare_with_literal(term, *literal_in(each));
      code_.enter(differs, 1);
      try_group(each);
      code_.enter(differs, 0);
    }
  }
  mismatch(choice.strategy, choice.term, {choice.place.frame, otherwise});
}

void Lowering::try_one(const Alternative& alternative, Failure otherwise, Choice& choice) {
  const Place& place = choice.place;
  const bool has_then = alternative.then != nullptr;
  Outcome result =
      lower(*alternative.guard, choice.term, {alternative.frame, otherwise, has_then ? nullptr : place.finish, true});
  if (result && has_then) result = lower(*alternative.then, *result, {place.frame, place.failure, place.finish});
  if (!result) return;
  if (place.finish != nullptr) return (*place.finish)(*result);
  Operands arguments{*result};
  for (const core::VariableId id : choice.bound) arguments.push_back(place.frame->variables.at(id));
  code_.go_to(choice.join, std::move(arguments));
}

}  // namespace pleach::internal::stratego::lower

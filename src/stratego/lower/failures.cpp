// Where a failure goes, and the trace that it leaves.
//
// In `s <+ (undo; fail)` the last alternative cannot succeed: it only cleans up. The real failure is that of `s`, so
// the trace of `s` is kept. Scopes of dynamic rules, `finally` and the like all have this form.
//
// When a rule matches and then fails, and the left sides of the rules after it do not match, the failure to report is
// that rule's. So a mismatch leaves no trace once an earlier alternative has matched.
//
// A failure that is sure to be caught leaves no trace, even in a function of its own: see Instances::require_trace().
#include "stratego/lower/lowering.hpp"

namespace pleach::internal::stratego::lower {

/// Ends the current path with a failure at the strategy `at`. If `begun_on` is set, the failure starts here, on that
/// term; otherwise it comes from a callee.
void Lowering::fail(const Strategy& at, Outcome begun_on, const Place& place) {
  if (place.failure.is_traced()) {
    code_.put(
        {.op = ir::Op::trace, .id = site(at, *place.frame), .arguments = begun_on ? Operands{*begun_on} : Operands()});
  }
  pass_on_failure(begun_on, place.failure);
}

/// Ends the path because the pattern with which an alternative begins does not match.
void Lowering::mismatch(const Strategy& at, Operand term, const Place& place) {
  const Failure& failure = place.failure;
  if (failure.on_mismatch != nullptr)
    return pass_on_failure(term, {.label = failure.on_mismatch, .open_sites = failure.open_sites});
  if (!failure.has_matched) return fail(at, term, place);
  const Operand mark = code_.define({.op = ir::Op::load, .arguments = {*failure.has_matched}});
  const PathBuilder::Branches is_first = code_.branch({ir::Exit::Kind::if_failed, {mark}}, 2);
  code_.enter(is_first, 0);
  fail(at, term, place);
  code_.enter(is_first, 1);
  pass_on_failure(term, failure);
}

void Lowering::pass_on_failure(Outcome begun_on, const Failure& failure) {
  for (std::size_t i = 0; i < failure.open_sites; ++i) {
    notify(begun_on ? "watch_fail" : "watch_callee_fail", begun_on ? Operands{*begun_on} : Operands());
  }
  if (failure.label != nullptr) return code_.go_to(*failure.label);
  if (const With* with = failure.with) code_.put({.op = ir::Op::abort, .id = with->site, .arguments = {with->term}});
  code_.leave({ir::Exit::Kind::fail});
}

/// Emits a test of `result` for failure, and continues on the path where it has succeeded. `may_abort` says that the
/// failure may be that of a `with`, which no choice catches.
Operand Lowering::checked(Operand result, bool may_abort, const Strategy& at, Outcome begun_on, const Place& place) {
  const PathBuilder::Branches failed = code_.branch({ir::Exit::Kind::if_failed, {result}}, 2);
  code_.enter(failed, 0);
  // An abort is always traced. After a call in a quiet function, it is cheaper to add the site to the trace than to
  // test whether that is needed, and only so can a tail call become a jump.
  const bool is_quiet = place.failure.label == nullptr && place.failure.is_quiet;
  if (may_abort && (place.failure.label != nullptr || (is_quiet && begun_on))) {
    const PathBuilder::Branches aborting = code_.branch({ir::Exit::Kind::if_aborting}, 2);
    code_.enter(aborting, 0);
    fail(at, begun_on, {place.frame});
    code_.enter(aborting, 1);
  }
  fail(at, begun_on, may_abort && is_quiet && !begun_on ? Place{place.frame} : place);
  code_.enter(failed, 1);
  return result;
}

/// Returns the last alternative of a choice if that does something and then always fails, as in `s <+ (undo; fail)`.
/// Otherwise returns null.
const Strategy* Lowering::cleanup_of(const Strategy& choice) const {
  if (choice.parts.size() < 4 || choice.parts.back().kind != Strategy::Kind::id) return nullptr;
  const Strategy& last = choice.parts[choice.parts.size() - 2];
  return last.kind != Strategy::Kind::fail && always_fails(last, instances_.traits) ? &last : nullptr;
}

/// Whether `cleanup` describes the failure that it follows, as the library's `option-wrap` does.
bool Lowering::reads_trace(const Strategy& cleanup) const {
  bool is_found = false;
  core::for_each_part(cleanup, [&](const Strategy& part) {
    is_found |= part.kind == Strategy::Kind::primitive && unit_.primitives[part.id]->name == "describe_failure";
  });
  return is_found;
}

/// Lowers `cleanup`, the `(undo; fail)` of `s <+ (undo; fail)`. After it, the failure of `s` continues with its own
/// stack trace.
void Lowering::clean_up(const Strategy& cleanup, Operand term, const Place& place) {
  // Only a failure inside a callee can overwrite the stack trace, so save it only if `cleanup` makes calls.
  bool makes_calls = false;
  core::for_each_reference(cleanup, [&](core::DefinitionId /*unused*/) { makes_calls = true; });
  const Outcome saved = makes_calls ? Outcome(unchecked_primitive("save_trace", {})) : std::nullopt;
  Label done = code_.label();
  lower(cleanup, term, {place.frame, {&done}});
  if (!code_.resume(done)) return;
  if (saved) unchecked_primitive("restore_trace", {*saved});
  pass_on_failure(std::nullopt, place.failure);
}

}  // namespace pleach::internal::stratego::lower

// The primitive calls by which a traced program reports its events. They have effects, so no pass moves or drops them.
#include <set>

#include "stratego/lower/lowering.hpp"

namespace pleach::internal::stratego::lower {

void Lowering::notify(std::string_view event, Operands arguments) { unchecked_primitive(event, std::move(arguments)); }

Outcome Lowering::watched(const Strategy& strategy, Operand term, const Place& place) {
  notify("watch_enter", {Operand::of_word(detail::integer(strategy.id)), term});
  if (const Term* pattern = core::left_side_of(unit_, strategy)) notify_bound(*pattern, *place.frame);
  Place inside{.frame = place.frame, .failure = place.failure, .is_guard = place.is_guard};
  ++inside.failure.open_sites;
  const Outcome result = lower(strategy.parts[0], term, inside);
  if (result) notify("watch_succeed", {*result});
  return result;
}

/// Emits code that reports to the trace the values of those variables in `pattern`, a rule's left side, that may be
/// bound before it is matched.
void Lowering::notify_bound(const Term& pattern, const Frame& frame) {
  std::set<core::VariableId> seen;
  std::vector<const Term*> waiting{&pattern};
  for (std::int64_t node = 0; !waiting.empty(); ++node) {
    const Term& next = *waiting.back();
    waiting.pop_back();
    for (auto part = next.parts.rbegin(); part != next.parts.rend(); ++part) waiting.push_back(&*part);
    if (next.kind != Term::Kind::variable || !seen.insert(next.id()).second || next.binding == core::Binding::unbound)
      continue;
    Operand value = frame.variables.at(next.id());
    if (unit_.variables[next.id()].is_slot) {
      value =
          code_.define({.op = ir::Op::load, .arguments = {value, Operand::of_word(detail::constant(builtin::box))}});
    }
    notify("watch_bound", {Operand::of_word(detail::integer(node)), value});
  }
}

}  // namespace pleach::internal::stratego::lower

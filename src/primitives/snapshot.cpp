#include "primitives/snapshot.hpp"

#include "runtime/transfer.hpp"

namespace pleach::internal::primitives {
namespace {

/// Returns the list `[first, second]`. Borrows both.
Term list_of(Heap& heap, Word first, Word second) {
  ListBuilder list(heap);
  list.add(detail::retain(first));
  list.add(detail::retain(second));
  return {heap, list.finish()};
}

}  // namespace

Snapshot::Snapshot(RuleSetsSnapshot rule_sets, TablesSnapshot tables, Term terms, Host& host)
    : rules(std::move(rule_sets)),
      tables_(std::move(tables)),
      terms_(std::move(terms)),
      name_counters_(host.heap().name_counters()),
      restorers_(host.restorers()) {}

Snapshot Snapshot::take(Host& host, Word result, Context& home, const Snapshot* earlier) {
  Heap& heap = host.heap();
  ListBuilder list(heap);
  RuleSetsSnapshot rule_sets(host, list, home.symbols());
  const Term of_rules(heap, list.finish());
  TablesSnapshot tables(host, list_of(heap, result, of_rules.word()).word(), list);
  const Term of_tables(heap, list.finish());
  Term terms = copy_between(host.context(), list_of(heap, of_rules.word(), of_tables.word()).word(), home);
  if (earlier != nullptr && detail::equal(home, terms.word(), earlier->terms_.word())) terms = earlier->terms_;
  return {std::move(rule_sets), std::move(tables), std::move(terms), host};
}

Term Snapshot::restore(Host& host, Word subject, Context& home) const {
  const Term copy = copy_between(home, list_of(home.heap(), terms_.word(), subject).word(), host.context());
  Children parts(copy.word());
  Children lists(parts.take());
  const Children of_rules(lists.take());
  tables_.restore(host, copy.word(), Children(lists.take()));
  rules.restore(host, of_rules, home.symbols());
  host.heap().name_counters().merge(name_counters_);
  for (const auto& restorer : restorers_) restorer(host);
  return {host.heap(), detail::retain(parts.take())};
}

}  // namespace pleach::internal::primitives

#include "trace/profile.hpp"

#include <algorithm>

#include "support/render.hpp"

namespace pleach::internal::trace {

void Profile::enter(const Visit& visit) {
  if (!visit.site->is_attempt()) return;
  ++statistics_[visit.id].tries;
  ++statistics_[visit.id].open;
  running_.push_back({Clock::now()});
}

void Profile::succeed(const Visit& visit, Word /*result*/) {
  ++statistics_[visit.id].hits;
  abandon(visit);
}

void Profile::abandon(const Visit& visit) {
  if (!visit.site->is_attempt()) return;
  const Clock::duration elapsed = Clock::now() - running_.back().start;
  Statistics& entry = statistics_[visit.id];
  entry.own += elapsed - running_.back().within;
  if (--entry.open == 0) entry.total += elapsed;
  running_.pop_back();
  if (!running_.empty()) running_.back().within += elapsed;
}

void Profile::report(const Diagnostic* /*failure*/) {
  std::vector<SiteId> tried;
  for (SiteId id = 0; id < sites_.size(); ++id) {
    if (statistics_[id].tries > 0) tried.push_back(id);
  }
  std::ranges::stable_sort(tried, std::greater(), [&](SiteId id) { return statistics_[id].own; });
  const auto milliseconds = [](Clock::duration time) {
    return std::chrono::duration<double, std::milli>(time).count();
  };
  std::string table = formatted("{:>12} {:>12} {:>10} {:>10}  rule\n", "tries", "hits", "own ms", "total ms");
  for (const SiteId id : tried) {
    const Statistics& entry = statistics_[id];
    table += formatted("{:>12} {:>12} {:>10.3f} {:>10.3f}  {} ({}{})\n", entry.tries, entry.hits,
                       milliseconds(entry.own), milliseconds(entry.total), printable(sites_[id].name),
                       sites_[id].role == Role::lookup ? "lookup, " : "", line_of(sites_[id]));
  }
  print_(table);
}

}  // namespace pleach::internal::trace

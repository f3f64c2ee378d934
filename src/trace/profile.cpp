#include "trace/profile.hpp"

#include <algorithm>

#include "support/render.hpp"

namespace pleach::internal::trace {

void Profile::enter(const Visit& visit) {
  if (!visit.site->is_attempt()) return;
  ++accounts_[visit.id].tries;
  ++accounts_[visit.id].open;
  running_.push_back({Clock::now()});
}

void Profile::succeed(const Visit& visit, Word /*result*/) {
  ++accounts_[visit.id].hits;
  cut_short(visit);
}

void Profile::cut_short(const Visit& visit) {
  if (!visit.site->is_attempt()) return;
  const Clock::duration taken = Clock::now() - running_.back().start;
  Account& account = accounts_[visit.id];
  account.own += taken - running_.back().within;
  if (--account.open == 0) account.total += taken;
  running_.pop_back();
  if (!running_.empty()) running_.back().within += taken;
}

void Profile::report(const Diagnostic* /*failure*/) {
  std::vector<SiteId> tried;
  for (SiteId id = 0; id < sites_.size(); ++id) {
    if (accounts_[id].tries > 0) tried.push_back(id);
  }
  std::ranges::stable_sort(tried, std::greater(), [&](SiteId id) { return accounts_[id].own; });
  const auto milliseconds = [](Clock::duration time) {
    return std::chrono::duration<double, std::milli>(time).count();
  };
  std::string table = formatted("{:>12} {:>12} {:>10} {:>10}  rule\n", "tries", "hits", "own ms", "total ms");
  for (const SiteId id : tried) {
    const Account& account = accounts_[id];
    table += formatted("{:>12} {:>12} {:>10.3f} {:>10.3f}  {} ({}{})\n", account.tries, account.hits,
                       milliseconds(account.own), milliseconds(account.total), printable(sites_[id].name),
                       sites_[id].role == Role::lookup ? "lookup, " : "", line_of(sites_[id]));
  }
  print_(table);
}

}  // namespace pleach::internal::trace

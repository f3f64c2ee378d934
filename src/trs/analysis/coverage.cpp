#include "trs/analysis/coverage.hpp"

namespace pleach::internal::trs::analysis {
namespace {

/// A row of the pattern matrix, which is the unprocessed part of one pattern: `wildcards` columns that match anything,
/// followed by the nodes from `next` on.
struct Row {
  const FlatNode* next;
  const FlatNode* end;  // One past the pattern's last non-variable node.
  std::uint32_t wildcards = 0;
  RuleId rule = 0;

  static Row of(FlatView pattern, RuleId rule) {
    const auto last = std::find_if_not(pattern.rbegin(), pattern.rend(), is_variable);
    return {pattern.data(), std::to_address(last.base()), 0, rule};
  }

  [[nodiscard]] bool matches_all() const { return next >= end; }
  [[nodiscard]] bool is_open() const { return wildcards > 0 || is_variable(*next); }

  /// Returns this row with its first column replaced by the `arity` arguments of that column's symbol.
  [[nodiscard]] Row entered(std::uint32_t arity) const {
    if (wildcards > 0) return {next, end, wildcards - 1 + arity, rule};
    return {next + 1, end, is_open() ? arity : 0, rule};
  }
};

class GapSearch {
 public:
  GapSearch(const ir::RuleSystem& system, const Signature& signature, Fuel& fuel)
      : system_(system), signature_(signature), fuel_(fuel) {}

  Coverage run(FlatView pattern, std::span<const RuleId> rules) && {
    Case whole{Row::of(pattern, 0)};
    for (const RuleId id : rules) whole.rows.push_back(Row::of(system_.rules[id].left, id));
    pending_.push_back(std::move(whole));
    std::vector<RuleId> cover;
    while (!pending_.empty()) {
      Case current = std::move(pending_.back());
      pending_.pop_back();
      path_.resize(current.depth);
      if (current.depth > 0) path_.back() = current.choice;
      if (current.rows.empty()) return {gap(current.query, pattern)};
      if (const auto row = std::ranges::find_if(current.rows, &Row::matches_all); row != current.rows.end()) {
        cover.push_back(row->rule);
      } else {
        split(current);
      }
    }
    std::ranges::sort(cover);
    cover.erase(std::unique(cover.begin(), cover.end()), cover.end());
    return {std::nullopt, std::move(cover)};
  }

 private:
  struct Case {
    Row query;
    std::vector<Row> rows = {};
    std::size_t depth = 0;  // How many pattern nodes the search has chosen, in `path_`, to reach this case.
    FlatNode choice = {};   // The last of those nodes.
  };

  void split(const Case& current) {
    fuel_.spend(16 + 2 * current.rows.size());
    std::vector<Row> open;
    boost::unordered_flat_map<std::uint64_t, std::vector<Row>> by_head;
    SortId sort = Signature::unknown;
    for (const Row& row : current.rows) {
      (row.is_open() ? open : by_head[head_of(*row.next)]).push_back(row);
      if (!row.is_open()) sort = signature_.sort_of(*row.next);
    }
    const auto branch = [&](const FlatNode& choice) {
      const std::uint32_t arity = arity_of(choice, system_.symbols);
      Case next{current.query.entered(arity), {}, current.depth + 1, choice};
      if (const auto named = by_head.find(head_of(choice)); named != by_head.end()) next.rows = named->second;
      next.rows.insert(next.rows.end(), open.begin(), open.end());
      fuel_.spend(8 + 2 * next.rows.size());
      for (Row& row : next.rows) row = row.entered(arity);
      pending_.push_back(std::move(next));
    };
    if (!current.query.is_open()) return branch(*current.query.next);
    const FlatTerm& constructors = signature_.constructors[sort];
    if (constructors.empty()) return branch(variable_node(0));
    // If no row names some constructor, only the wildcard rows match it. If any constructor leaves an instance
    // unmatched then that one does, so no other needs to be tried.
    for (FlatNode constructor : constructors) {
      while (!is_symbol(constructor) && by_head.contains(head_of(constructor))) ++constructor.value;
      if (!by_head.contains(head_of(constructor))) return branch(constructor);
    }
    std::for_each(constructors.rbegin(), constructors.rend(), branch);
  }

  FlatTerm gap(const Row& query, FlatView pattern) {
    path_.insert(path_.end(), query.wildcards, variable_node(0));
    path_.insert(path_.end(), query.next, std::to_address(pattern.end()));
    measure(path_, system_.symbols);
    return linearised(path_);
  }

  const ir::RuleSystem& system_;
  const Signature& signature_;
  Fuel& fuel_;
  std::vector<Case> pending_;
  FlatTerm path_;
};

}  // namespace

Coverage coverage(FlatView pattern, std::span<const RuleId> rules, const ir::RuleSystem& system,
                  const Signature& signature, Fuel& fuel) {
  return GapSearch(system, signature, fuel).run(pattern, rules);
}

}  // namespace pleach::internal::trs::analysis

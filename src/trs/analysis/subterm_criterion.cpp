#include <map>

#include "trs/analysis/measures.hpp"
#include "trs/analysis/search.hpp"

namespace pleach::internal::trs::analysis {
namespace {

/// The constraints are one for each pair, and a last one that some pair shrinks.
class Projection : public Assignment {
 public:
  Projection(const Cycle& cycle, Effort& effort) : cycle_(cycle), effort_(effort) {
    // In a cycle, whatever is called is also some pair's left side.
    for (const ir::Rule* pair : cycle) {
      if (!unknowns_.contains(pair->head())) unknowns_[pair->head()] = add_unknowns(1);
    }
  }

  Measure measure(const Wording& wording) {
    Measure result;
    for (const ir::Rule* pair : cycle_) result.shrinks.push_back(compare(*pair, true).holds());
    std::vector<std::string> parts;
    for (const auto& [symbol, unknown] : unknowns_) {
      parts.push_back(formatted("argument {} of {}", option(unknown) + 1, wording.name(symbol_node(symbol))));
    }
    result.description = "to a subterm, in " + joined(parts, ", ");
    return result;
  }

 private:
  Outcome test(std::size_t constraint) override {
    if (constraint < cycle_.size()) return compare(*cycle_[constraint], false);
    Outcome some;
    for (const ir::Rule* pair : cycle_) some = some | compare(*pair, true);
    return some;
  }

  Outcome compare(const ir::Rule& pair, bool strictly) {
    effort_.spend(16 + pair.left.size());
    std::vector<FlatView> chosen;
    for (const FlatTerm* side : {&pair.left, &pair.right}) {
      const std::vector<FlatView> arguments = arguments_of(*side);
      const std::uint32_t unknown = unknowns_.at(side->front().value);
      if (arguments.empty()) return Outcome::of(false);
      if (option(unknown) == unset) return Outcome::asking({unknown, 0, static_cast<std::uint32_t>(arguments.size())});
      chosen.push_back(arguments[option(unknown)]);
    }
    for (std::size_t at = strictly ? 1 : 0; at < chosen[0].size(); ++at) {
      if (same(subterm(chosen[0], at), chosen[1])) return Outcome::of(true);
    }
    return Outcome::of(false);
  }

  const Cycle& cycle_;
  Effort& effort_;
  std::map<SymbolId, std::uint32_t> unknowns_;
};

}  // namespace

std::optional<Measure> find_shrinking_argument(const Cycle& cycle, const Wording& wording, Effort& effort) {
  Projection projection(cycle, effort);
  return projection.solve(cycle.size() + 1, effort) ? std::optional(projection.measure(wording)) : std::nullopt;
}

}  // namespace pleach::internal::trs::analysis

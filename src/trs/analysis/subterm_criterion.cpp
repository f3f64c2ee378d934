#include <map>

#include "trs/analysis/measures.hpp"
#include "trs/analysis/search.hpp"

namespace pleach::internal::trs::analysis {
namespace {

/// The search for one argument of each function, to be compared by the subterm relation. There is a constraint for each
/// dependency pair, that it does not increase, and a last one, that some pair strictly decreases.
class Projection : public Assignment {
 public:
  Projection(const Cycle& cycle, Fuel& fuel) : cycle_(cycle), fuel_(fuel) {
    // In a cycle, every called symbol also heads the left side of some pair, so the left sides name all the functions.
    for (const ir::Rule* pair : cycle) {
      if (!unknowns_.contains(pair->head())) unknowns_[pair->head()] = add_unknowns(1);
    }
  }

  Measure measure(const Formatter& formatter) {
    Measure result;
    for (const ir::Rule* pair : cycle_) result.decreases.push_back(compare(*pair, true).holds());
    std::vector<std::string> parts;
    for (const auto& [symbol, unknown] : unknowns_) {
      parts.push_back(formatted("argument {} of {}", option(unknown) + 1, formatter.name(symbol_node(symbol))));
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
    fuel_.spend(16 + pair.left.size());
    std::vector<FlatView> chosen;
    for (const FlatTerm* side : {&pair.left, &pair.right}) {
      const std::vector<FlatView> arguments = arguments_of(*side);
      const std::uint32_t unknown = unknowns_.at(side->front().value);
      if (arguments.empty()) return Outcome::of(false);
      if (option(unknown) == unset)
        return Outcome::undecided({unknown, 0, static_cast<std::uint32_t>(arguments.size())});
      chosen.push_back(arguments[option(unknown)]);
    }
    for (std::size_t at = strictly ? 1 : 0; at < chosen[0].size(); ++at) {
      if (same(subterm(chosen[0], at), chosen[1])) return Outcome::of(true);
    }
    return Outcome::of(false);
  }

  const Cycle& cycle_;
  Fuel& fuel_;
  std::map<SymbolId, std::uint32_t> unknowns_;
};

}  // namespace

std::optional<Measure> find_subterm_projection(const Cycle& cycle, const Formatter& formatter, Fuel& fuel) {
  Projection projection(cycle, fuel);
  return projection.solve(cycle.size() + 1, fuel) ? std::optional(projection.measure(formatter)) : std::nullopt;
}

}  // namespace pleach::internal::trs::analysis

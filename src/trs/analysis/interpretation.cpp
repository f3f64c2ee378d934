// Linear interpretations: [f](x, y) = a*x + b*y + c, with each of a, b and c from 0 to 2.
//
// A coefficient that has not been chosen yet is treated as the interval [0, 2], so a constraint can often be decided
// early. The root symbol of a dependency pair has a separate interpretation, written f#.
#include <map>

#include "trs/analysis/measures.hpp"
#include "trs/analysis/search.hpp"

namespace pleach::internal::trs::analysis {
namespace {

struct Range {
  std::uint64_t low = 0;
  std::uint64_t high = 0;

  friend Range operator+(Range a, Range b) { return {a.low + b.low, a.high + b.high}; }
  friend Range operator*(Range a, Range b) { return {a.low * b.low, a.high * b.high}; }
};

/// The search for a linear interpretation in which some dependency pair strictly decreases and none increases. No
/// usable rule, which is one that can rewrite an argument that counts, may increase either.
class Interpretation : public Assignment {
 public:
  Interpretation(const Cycle& cycle, const ir::RuleSystem& system, const std::vector<std::vector<RuleId>>& by_symbol,
                 Fuel& fuel)
      : pairs_(cycle.size()), fuel_(fuel), decreasing_pair_(add_unknowns(1)) {
    for (const ir::Rule* pair : cycle) inequalities_.push_back({encoded(pair->left, true), encoded(pair->right, true)});
    std::vector<const ir::Rule*> sources = cycle;
    boost::unordered_flat_map<SymbolId, std::uint32_t> is_usable;
    for (std::size_t i = 0; i < sources.size(); ++i) {
      const FlatTerm& right = sources[i]->right;
      for (std::size_t at = i < pairs_ ? 1 : 0; at < right.size(); ++at) {
        if (!is_symbol(right[at]) || by_symbol[right[at].value].empty()) continue;
        if (!is_usable.contains(right[at].value)) {
          const std::uint32_t unknown = is_usable[right[at].value] = add_unknowns(1);
          for (const RuleId id : by_symbol[right[at].value]) {
            const ir::Rule& rule = *sources.emplace_back(&system.rules[id]);
            inequalities_.push_back({encoded(rule.left, false), encoded(rule.right, false), unknown});
          }
        }
        inequalities_[i].calls.emplace_back(at, is_usable[right[at].value]);
      }
    }
  }

  [[nodiscard]] std::size_t constraints() const { return inequalities_.size() + 1; }

  Measure measure(const Formatter& formatter) {
    Measure result;
    for (std::size_t i = 0; i < pairs_; ++i) result.decreases.push_back(compare(inequalities_[i], 1).holds());
    std::vector<std::string> parts;
    for (const auto& [key, symbol] : symbols_) {
      std::vector<std::string> parameters;
      std::vector<std::string> sum;
      for (std::uint32_t i = 0; i < symbol.arity; ++i) {
        const std::uint64_t factor = coefficient(symbol.unknowns + 1 + i).low;
        parameters.push_back(formatter.name(variable_node(i)));
        if (factor > 0) sum.push_back((factor > 1 ? formatted("{}*", factor) : "") + parameters.back());
      }
      const std::uint64_t added = constant(symbol.unknowns).low;
      if (added > 0) sum.push_back(std::to_string(added));
      if (sum.empty()) continue;
      parts.push_back(formatted("{}{}{} = {}", formatter.name(symbol.node), key.first ? "" : "#",
                                parameters.empty() ? "" : "(" + joined(parameters, ",") + ")", joined(sum, " + ")));
    }
    result.description = formatted("in value, where {}, and all else is 0", joined(parts, ", "));
    return result;
  }

 private:
  static constexpr std::uint32_t values = 3;

  struct Function {
    FlatNode node;
    std::uint32_t arity;
    // The number of the symbol's first unknown. The constant comes first, and then a coefficient for each argument.
    std::uint32_t unknowns;
  };

  /// The constraint [left] >= [right]. In both terms, a symbol's node holds its Function::unknowns instead of the
  /// symbol.
  struct Inequality {
    FlatTerm left;
    FlatTerm right;
    // For a rule: the 0-or-1 unknown that says whether the rules of its head symbol must not increase.
    std::uint32_t is_needed = unset;
    // The position of each call in `right`, with the 0-or-1 unknown that says whether the called symbol's rules must
    // not increase.
    std::vector<std::pair<std::size_t, std::uint32_t>> calls = {};
  };

  FlatTerm encoded(FlatTerm term, bool is_pair) {
    fuel_.spend(8 * term.size());
    for (std::size_t at = 0; at < term.size(); ++at) {
      if (is_variable(term[at])) continue;
      const auto [entry, is_new] = symbols_.try_emplace({!is_pair || at > 0, head_of(term[at])});
      if (is_new) {
        const auto arity = static_cast<std::uint32_t>(arguments_of(subterm(term, at)).size());
        entry->second = {term[at], arity, add_unknowns(1 + arity)};
      }
      term[at].value = entry->second.unknowns;
    }
    return term;
  }

  [[nodiscard]] Range constant(std::uint32_t unknown) const {
    return option(unknown) == unset ? Range{0, values - 1} : Range{option(unknown), option(unknown)};
  }

  /// Returns the range of the coefficient `unknown`. The search's options 0, 1 and 2 stand for the values 1, 0 and 2,
  /// so that it tries 1 first.
  [[nodiscard]] Range coefficient(std::uint32_t unknown) const {
    const std::uint32_t chosen = option(unknown);
    return chosen < 2 ? Range{1 - chosen, 1 - chosen} : constant(unknown);
  }

  Outcome test(std::size_t constraint) override {
    if (constraint == 0) {
      if (option(decreasing_pair_) == unset)
        return Outcome::undecided({decreasing_pair_, 0, static_cast<std::uint32_t>(pairs_)});
      return compare(inequalities_[option(decreasing_pair_)], 1);
    }
    const Inequality& inequality = inequalities_[constraint - 1];
    if (inequality.is_needed == unset) return compare(inequality, 0);
    const std::uint32_t is_needed = option(inequality.is_needed);
    if (is_needed == unset) return Outcome::undecided({inequality.is_needed, 0, 2});
    return is_needed == 0 ? Outcome::of(true) : compare(inequality, 0);
  }

  /// Whether the left side of `inequality` exceeds the right by at least `margin`, for all values of the variables.
  Outcome compare(const Inequality& inequality, std::uint64_t margin) {
    fuel_.spend(inequality.left.size() + inequality.right.size());
    const std::size_t width = variable_limit(inequality.left) + 1;
    unchosen_.reset();
    sum(inequality.left, width, left_);
    sum(inequality.right, width, right_);
    right_[0] = right_[0] + Range{margin, margin};
    const auto at_least = [&](Range a, Range b) {
      if (a.low >= b.high || a.high < b.low) return Outcome::of(a.low >= b.high);
      return Outcome::undecided({*unchosen_, 0, values});
    };
    Outcome all = Outcome::of(true);
    for (std::size_t i = 0; i < width; ++i) all = all & at_least(left_[i], right_[i]);
    for (const auto& [at, is_usable] : inequality.calls) {
      const Outcome usable =
          option(is_usable) == unset ? Outcome::undecided({is_usable, 0, 2}) : Outcome::of(option(is_usable) == 1);
      all = all & (at_least({}, weights_[at]) | usable);
    }
    return all;
  }

  /// Interprets `term` as a linear polynomial. `result` receives the constant, followed by the coefficient of each
  /// variable. `weights_` receives, for each node, the product of the coefficients on the path to it.
  void sum(FlatView term, std::size_t width, std::vector<Range>& result) {
    result.assign(width, {});
    weights_.assign(term.size(), {1, 1});
    for (std::size_t at = 0; at < term.size(); ++at) {
      const Range weight = weights_[at];
      const std::uint32_t first = term[at].value;
      if (weight.high > UINT32_MAX / 4) throw Fuel::Exhausted();  // The sums might overflow.
      if (is_variable(term[at])) {
        result[1 + first] = result[1 + first] + weight;
        continue;
      }
      const auto note = [&](std::uint32_t unknown) {
        if (!unchosen_ && weight.high > 0 && option(unknown) == unset) unchosen_ = unknown;
      };
      for_each_argument(term, at, [&](std::uint32_t index, std::size_t place) {
        weights_[place] = weight * coefficient(first + 1 + index);
        note(first + 1 + index);
      });
      result[0] = result[0] + weight * constant(first);
      note(first);
    }
  }

  std::size_t pairs_;
  Fuel& fuel_;
  std::uint32_t decreasing_pair_;  // The unknown that selects the strictly decreasing pair.
  // Keyed by a flag, which is false for the root of a dependency pair, and head_of() the symbol.
  std::map<std::pair<bool, std::uint64_t>, Function> symbols_;
  std::vector<Inequality> inequalities_;  // One for each dependency pair, then for each rule.

  // Scratch space for compare().
  std::optional<std::uint32_t> unchosen_;
  std::vector<Range> left_;
  std::vector<Range> right_;
  std::vector<Range> weights_;
};

}  // namespace

std::optional<Measure> find_interpretation(const Cycle& cycle, const ir::RuleSystem& system,
                                           const std::vector<std::vector<RuleId>>& rules_by_symbol,
                                           const Formatter& formatter, Fuel& fuel) {
  Interpretation interpretation(cycle, system, rules_by_symbol, fuel);
  if (!interpretation.solve(interpretation.constraints(), fuel)) return std::nullopt;
  return interpretation.measure(formatter);
}

}  // namespace pleach::internal::trs::analysis

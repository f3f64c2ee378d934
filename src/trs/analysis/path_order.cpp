#include "trs/analysis/path_order.hpp"

#include <bit>

#include "trs/analysis/search.hpp"

namespace pleach::internal::trs::analysis {
namespace {

/// A strict partial order on 0 .. size - 1, kept transitively closed. undo() reverts the latest add().
class Precedence {
 public:
  Precedence(std::size_t size, Fuel& fuel) : size_(size), width_(size / 64 + 1), fuel_(fuel) {
    fuel.spend(2 * size_ * width_);
    below_.resize(size_ * width_);
  }

  [[nodiscard]] bool is_above(std::size_t a, std::size_t b) const {
    return (below_[place(a, b / 64)] >> b % 64 & 1) != 0;
  }

  [[nodiscard]] int count_below(std::size_t a) const {
    int count = 0;
    for (std::size_t word = 0; word < width_; ++word) count += std::popcount(below_[place(a, word)]);
    return count;
  }

  void add(std::size_t upper, std::size_t lower) {
    fuel_.spend(size_ / 4);
    marks_.push_back(trail_.size());
    uppers_.assign(1, upper);
    for (std::size_t a = 0; a < size_; ++a) {
      if (is_above(a, upper)) uppers_.push_back(a);
    }
    fuel_.spend(uppers_.size() * width_);
    for (std::size_t word = 0; word < width_; ++word) {
      const std::uint64_t bits = below_[place(lower, word)] | (word == lower / 64 ? std::uint64_t{1} << lower % 64 : 0);
      if (bits == 0) continue;
      for (const std::size_t a : uppers_) include(place(a, word), bits);
    }
  }

  void undo() {
    for (; trail_.size() > marks_.back(); trail_.pop_back()) below_[trail_.back().first] = trail_.back().second;
    marks_.pop_back();
  }

 private:
  /// Returns the index in `below_` of word number `word` in the bit set of the elements below `a`. The same word of all
  /// sets is stored together, because add() scans one word of every set.
  [[nodiscard]] std::size_t place(std::size_t a, std::size_t word) const { return word * size_ + a; }

  void include(std::size_t word, std::uint64_t bits) {
    if ((bits & ~below_[word]) != 0) trail_.emplace_back(word, std::exchange(below_[word], below_[word] | bits));
  }

  std::size_t size_;
  std::size_t width_;
  Fuel& fuel_;
  std::vector<std::uint64_t> below_;
  std::vector<std::pair<std::size_t, std::uint64_t>> trail_;
  std::vector<std::size_t> marks_;
  std::vector<std::size_t> uppers_;  // Scratch space for add().
};

/// The search for a recursive path order. A ChoicePoint that names two different symbols decides which has the higher
/// precedence. One that names the same symbol twice decides which of its arguments is compared next, or that they are
/// compared as a multiset.
class PathOrder : public ConstraintProblem {
 public:
  PathOrder(std::span<const ir::Rule> rules, Fuel& fuel) : fuel_(fuel) {
    for (const ir::Rule& rule : rules) sides_.emplace_back(numbered(rule.left), numbered(rule.right));
    precedence_.emplace(symbols_.size(), fuel);
  }

  [[nodiscard]] std::string description(const Formatter& formatter) const {
    std::vector<std::pair<int, std::uint32_t>> ranks;
    std::string statuses;
    for (std::uint32_t id = 0; id < symbols_.size(); ++id) {
      const Status& status = symbols_[id];
      if (status.comparisons > 0) ranks.emplace_back(-precedence_->count_below(id), id);
      if (status.arity < 2 || (status.first.empty() && !status.is_multiset)) continue;
      std::vector<std::string> order;
      for (const auto& part : {status.first, status.rest()}) {
        for (const std::uint32_t index : part) order.push_back(std::to_string(index + 1));
      }
      statuses += formatted("  {} compares its arguments {}\n", formatter.name(status.node),
                            status.is_multiset ? "as a multiset" : "in the order " + joined(order, ", "));
    }
    std::ranges::sort(ranks);
    std::vector<std::string> names;
    names.reserve(ranks.size());
    for (const auto& [rank, id] : ranks) names.push_back(formatter.name(symbols_[id].node));
    return formatted("  precedence: {}\n{}", names.empty() ? "any" : joined(names, " > "), statuses);
  }

 private:
  struct Status {
    FlatNode node;
    std::uint32_t arity;
    std::vector<std::uint32_t> first = {};  // The argument indices chosen so far, in lexicographic order of comparison.
    bool is_multiset = false;
    int comparisons = 0;

    [[nodiscard]] std::vector<std::uint32_t> rest() const {
      std::vector<std::uint32_t> indices;
      for (std::uint32_t i = 0; i < arity; ++i) {
        if (std::ranges::count(first, i) == 0) indices.push_back(i);
      }
      return indices;
    }
  };

  /// The result of comparing a subterm of the left side with a subterm of the right side.
  struct Comparison {
    bool is_equal;
    Outcome is_greater;
  };

  /// Returns `term` with each symbol and Tram literal replaced by a symbol node that holds its index in `symbols_`.
  FlatTerm numbered(FlatTerm term) {
    fuel_.spend(term.size());
    for (std::size_t at = 0; at < term.size(); ++at) {
      if (is_variable(term[at])) continue;
      const auto [entry, is_new] = numbers_.try_emplace(head_of(term[at]), static_cast<std::uint32_t>(symbols_.size()));
      if (is_new) symbols_.push_back({term[at], static_cast<std::uint32_t>(arguments_of(subterm(term, at)).size())});
      term[at] = {.kind = FlatNode::Kind::symbol, .value = entry->second, .size = term[at].size};
    }
    return term;
  }

  /// Tests whether the left side of rule number `constraint` is greater than its right side, by dynamic programming,
  /// from the leaves up.
  Outcome test(std::size_t constraint) override {
    left_ = sides_[constraint].first;
    right_ = sides_[constraint].second;
    fuel_.spend(2 * left_.size() * right_.size());
    table_.resize(left_.size() * right_.size());
    for (std::size_t i = left_.size(); i-- > 0;) {
      for (std::size_t j = right_.size(); j-- > 0;) cell(i, j) = compare(i, j);
    }
    return cell(0, 0).is_greater;
  }

  Comparison& cell(std::size_t i, std::size_t j) { return table_[i * right_.size() + j]; }

  Comparison compare(std::size_t i, std::size_t j) {
    if (is_variable(left_[i])) return {left_[i] == right_[j], {}};
    Outcome by_argument;
    for_each_argument(left_, i, [&](std::uint32_t, std::size_t k) {
      by_argument = by_argument | Outcome::of(cell(k, j).is_equal) | cell(k, j).is_greater;
    });
    if (is_variable(right_[j]) || by_argument.holds()) return {false, by_argument};
    Outcome dominates = Outcome::of(true);
    for_each_argument(right_, j, [&](std::uint32_t, std::size_t k) { dominates = dominates & cell(i, k).is_greater; });
    const std::uint32_t f = left_[i].value;
    const std::uint32_t g = right_[j].value;
    if (f != g) {
      const bool is_above = precedence_->is_above(f, g);
      const Outcome by_head =
          is_above || precedence_->is_above(g, f) ? Outcome::of(is_above) : Outcome::undecided({f, g, 2});
      return {false, (by_head & dominates) | by_argument};
    }
    fuel_.spend(std::size_t{symbols_[f].arity} * symbols_[f].arity);
    left_arguments_.clear();
    right_arguments_.clear();
    for_each_argument(left_, i, [&](std::uint32_t, std::size_t k) { left_arguments_.push_back(k); });
    for_each_argument(right_, j, [&](std::uint32_t, std::size_t k) { right_arguments_.push_back(k); });
    if (std::ranges::equal(left_arguments_, right_arguments_,
                           [&](std::size_t a, std::size_t b) { return cell(a, b).is_equal; })) {
      return {true, {}};
    }
    return {false, (compare_arguments(f) & dominates) | by_argument};
  }

  /// Compares two different argument lists of `symbol`, which are in `left_arguments_` and `right_arguments_`.
  Outcome compare_arguments(std::uint32_t symbol) {
    const Status& status = symbols_[symbol];
    if (status.arity == 1) return cell(left_arguments_[0], right_arguments_[0]).is_greater;
    if (status.is_multiset) return compare_multisets();
    for (const std::uint32_t index : status.first) {
      if (const Comparison& each = cell(left_arguments_[index], right_arguments_[index]); !each.is_equal)
        return each.is_greater;
    }
    const auto decided = static_cast<std::uint32_t>(status.first.size());
    return Outcome::undecided({symbol, symbol, status.arity - decided + (decided == 0 ? 1 : 0)});
  }

  Outcome compare_multisets() {
    std::erase_if(right_arguments_, [&](std::size_t b) {
      const auto equal_argument =
          std::ranges::find_if(left_arguments_, [&](std::size_t a) { return cell(a, b).is_equal; });
      if (equal_argument == left_arguments_.end()) return false;
      left_arguments_.erase(equal_argument);
      return true;
    });
    Outcome all = Outcome::of(!left_arguments_.empty());
    for (const std::size_t b : right_arguments_) {
      Outcome some;
      for (const std::size_t a : left_arguments_) some = some | cell(a, b).is_greater;
      all = all & some;
    }
    return all;
  }

  void choose(const ChoicePoint& choice, std::uint32_t option) override {
    const auto [f, g, options] = choice;
    if (f != g) {
      precedence_->add(option == 0 ? f : g, option == 0 ? g : f);
      ++symbols_[f].comparisons;
      ++symbols_[g].comparisons;
    } else if (Status& status = symbols_[f]; option == status.arity) {
      status.is_multiset = true;
    } else {
      status.first.push_back(status.rest()[option]);
    }
  }

  void retract(const ChoicePoint& choice) override {
    const auto [f, g, options] = choice;
    if (f != g) {
      precedence_->undo();
      --symbols_[f].comparisons;
      --symbols_[g].comparisons;
    } else if (!std::exchange(symbols_[f].is_multiset, false)) {
      symbols_[f].first.pop_back();
    }
  }

  Fuel& fuel_;
  boost::unordered_flat_map<std::uint64_t, std::uint32_t> numbers_;
  std::vector<Status> symbols_;
  std::vector<std::pair<FlatTerm, FlatTerm>> sides_;
  std::optional<Precedence> precedence_;

  // Scratch space for test().
  FlatView left_;
  FlatView right_;
  std::vector<Comparison> table_;
  std::vector<std::size_t> left_arguments_;
  std::vector<std::size_t> right_arguments_;
};

}  // namespace

std::optional<std::string> find_path_order(std::span<const ir::Rule> rules, const Formatter& formatter, Fuel& fuel) {
  PathOrder order(rules, fuel);
  return order.solve(rules.size(), fuel) ? std::optional(order.description(formatter)) : std::nullopt;
}

}  // namespace pleach::internal::trs::analysis

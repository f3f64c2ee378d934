#include "trs/analysis/search.hpp"

#include <numeric>

namespace pleach::internal::trs::analysis {

bool ConstraintProblem::solve(std::size_t constraints, Fuel& fuel) {
  struct Decision {
    ChoicePoint choice;
    std::uint32_t option;
    std::size_t at;  // The position in `order` of the constraint that needed this choice.
  };
  std::vector<Decision> decisions;
  std::vector<std::size_t> failures(constraints);
  std::vector<std::size_t> order(constraints);
  std::iota(order.begin(), order.end(), 0);
  std::size_t restart_limit = 50;
  for (std::size_t at = 0, failed = 0; at < constraints;) {
    fuel.spend(4);
    const Outcome outcome = test(order[at]);
    if (outcome.holds()) {
      ++at;
      continue;
    }
    if (!outcome.fails()) {
      decisions.push_back({outcome.choice, 0, at});
      choose(outcome.choice, 0);
      continue;
    }
    ++failures[order[at]];
    const bool restarts = ++failed > restart_limit;
    for (; !decisions.empty(); decisions.pop_back()) {
      Decision& last = decisions.back();
      retract(last.choice);
      if (!restarts && ++last.option < last.choice.options) break;
    }
    if (restarts) {
      fuel.spend(4 * constraints);
      std::ranges::stable_sort(order, [&](std::size_t a, std::size_t b) { return failures[a] > failures[b]; });
      for (std::size_t& count : failures) count /= 2;
      restart_limit += restart_limit / 8;
      at = failed = 0;
    } else if (decisions.empty()) {
      return false;
    } else {
      choose(decisions.back().choice, decisions.back().option);
      at = decisions.back().at;
    }
  }
  return true;
}

}  // namespace pleach::internal::trs::analysis

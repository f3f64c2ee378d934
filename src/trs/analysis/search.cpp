#include "trs/analysis/search.hpp"

#include <numeric>

namespace pleach::internal::trs::analysis {

bool Puzzle::solve(std::size_t constraints, Effort& effort) {
  struct Decision {
    Question question;
    std::uint32_t option;
    std::size_t at;  // In the order of the constraints.
  };
  std::vector<Decision> decisions;
  std::vector<std::size_t> failures(constraints);
  std::vector<std::size_t> order(constraints);
  std::iota(order.begin(), order.end(), 0);
  std::size_t patience = 50;
  for (std::size_t at = 0, failed = 0; at < constraints;) {
    effort.spend(4);
    const Outcome outcome = test(order[at]);
    if (outcome.holds()) {
      ++at;
      continue;
    }
    if (!outcome.fails()) {
      decisions.push_back({outcome.question, 0, at});
      choose(outcome.question, 0);
      continue;
    }
    ++failures[order[at]];
    const bool restarts = ++failed > patience;
    for (; !decisions.empty(); decisions.pop_back()) {
      Decision& last = decisions.back();
      retract(last.question);
      if (!restarts && ++last.option < last.question.options) break;
    }
    if (restarts) {
      effort.spend(4 * constraints);
      std::ranges::stable_sort(order, [&](std::size_t a, std::size_t b) { return failures[a] > failures[b]; });
      for (std::size_t& count : failures) count /= 2;
      patience += patience / 8;
      at = failed = 0;
    } else if (decisions.empty()) {
      return false;
    } else {
      choose(decisions.back().question, decisions.back().option);
      at = decisions.back().at;
    }
  }
  return true;
}

}  // namespace pleach::internal::trs::analysis

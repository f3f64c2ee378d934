// The stack of attribute evaluations in progress on one thread, and the exception for a dependency cycle.
//
// This state is thread-local, so threads never wait for each other's attributes, and cannot deadlock.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "../shape/show.hpp"
#include "cases.hpp"

namespace pleach {

/// Thrown when an attribute's value at a node depends on itself.
class AttributeCycle : public std::logic_error {
 public:
  struct Step {
    std::string attribute;
    std::string node;
  };

  explicit AttributeCycle(std::vector<Step> path)
      : logic_error(describe(path)), path_(std::make_shared<std::vector<Step>>(std::move(path))) {}

  /// Returns the cycle. Each step depends on the next, and the last depends on the first.
  [[nodiscard]] const std::vector<Step>& path() const noexcept { return *path_; }

 private:
  static std::string describe(const std::vector<Step>& path) {
    constexpr std::size_t at_each_end = 10;
    std::string text = "attributes depend on each other in a cycle:";
    for (std::size_t i = 0; i <= path.size() && !path.empty(); ++i) {
      if (i == at_each_end && path.size() > 2 * at_each_end) {
        i = path.size() - at_each_end;
        text += "\n  ... " + std::to_string(i - at_each_end) + " more ...";
      }
      const Step& step = path[i % path.size()];
      text += (i == 0 ? "\n  " : "\n  needs ") + step.attribute + " at " + step.node;
    }
    return text;
  }

  std::shared_ptr<const std::vector<Step>> path_;  // Shared, because copying an exception must not throw.
};

namespace detail {

template <class F>
struct OnExit {
  F action;
  ~OnExit() { action(); }  // NOLINT(bugprone-exception-escape): only if memory or a mutex fails.
};
template <class F>
OnExit(F) -> OnExit<F>;

class FixedPointSolver;
class Demand;

struct Evaluation {
  const Demand* innermost = nullptr;
  FixedPointSolver* solver = nullptr;     // The fixed-point iteration in progress, if any.
  std::uint64_t round = 0;                // The solver's current round, unique across all threads; 0 without a solver.
  std::uint64_t approximations_read = 0;  // Incremented on each use of a value that a later round may change.
  std::size_t circular_demands = 0;       // How many evaluations in progress are of circular attributes.
};
inline constinit thread_local Evaluation evaluation;

/// Records, for its lifetime, that this thread is computing an attribute at a node.
class Demand {
 public:
  template <class Node>
  Demand(const std::string& attribute, const Node& node, bool is_circular) noexcept
      : attribute_(attribute),
        node_(std::addressof(node)),
        show_([](const void* held) { return pleach::show(*static_cast<const Node*>(held), shown_bytes); }),
        caller_(std::exchange(evaluation.innermost, this)),
        circular_callers_(evaluation.circular_demands) {
    evaluation.circular_demands += is_circular ? 1 : 0;
  }
  Demand(const Demand&) = delete;
  Demand& operator=(const Demand&) = delete;
  ~Demand() {
    evaluation.innermost = caller_;
    evaluation.circular_demands = circular_callers_;
  }

  /// Whether this evaluation closes a cycle, given that `other` is computing the same attribute at the same node. There
  /// is no cycle if `other` is on another thread, or if a circular attribute between the two ends the recursion.
  [[nodiscard]] bool repeats(const Demand& other) const noexcept {
    return thread_ == other.thread_ && circular_callers_ == other.circular_callers_;
  }

  [[noreturn]] void throw_cycle(const Demand& first) const {
    std::vector<AttributeCycle::Step> path;
    for (const Demand* step = caller_; step != first.caller_; step = step->caller_) {
      path.push_back({step->attribute_, step->show_(step->node_)});
    }
    throw AttributeCycle({path.rbegin(), path.rend()});
  }

  Demand* next_for_cell = nullptr;  // The next evaluation in progress, on any thread, of the same value.

 private:
  const std::string& attribute_;
  const void* node_;
  std::string (*show_)(const void*);
  const Demand* caller_;
  std::size_t circular_callers_;
  const Evaluation* thread_ = &evaluation;
};

}  // namespace detail
}  // namespace pleach

// What one thread is in the middle of evaluating, and the error for an attribute that needs its own value.
//
// All of it is the thread's own, so threads never wait for each other's attributes and cannot deadlock.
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

/// An attribute's value at a node depends on itself.
class AttributeCycle : public std::logic_error {
 public:
  struct Step {
    std::string attribute;
    std::string node;
  };

  explicit AttributeCycle(std::vector<Step> path)
      : logic_error(describe(path)), path_(std::make_shared<std::vector<Step>>(std::move(path))) {}

  /// Each step needs the next, and the last needs the first.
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

  std::shared_ptr<const std::vector<Step>> path_;  // An exception must copy without throwing.
};

namespace detail {

template <class F>
struct OnExit {
  F action;
  ~OnExit() { action(); }  // NOLINT(bugprone-exception-escape): only if memory or a mutex fails.
};
template <class F>
OnExit(F) -> OnExit<F>;

class Circle;
class Demand;

struct Evaluation {
  const Demand* innermost = nullptr;
  Circle* circle = nullptr;          // The search for a fixed point that is under way.
  std::uint64_t round = 0;           // Its round, which is like no other in any thread; otherwise 0.
  std::uint64_t guesses_read = 0;    // Grows whenever a value is used that a later round may change.
  std::size_t circular_demands = 0;  // How many of the demands are for circular attributes.
};
inline constinit thread_local Evaluation evaluation;

/// An attribute being computed at a node, for as long as this lives.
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

  /// Whether this demand, for what `other` is computing, would go on for ever. A circular attribute between them ends
  /// it.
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

  Demand* next_for_cell = nullptr;  // Others, from any thread, that want the same value.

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

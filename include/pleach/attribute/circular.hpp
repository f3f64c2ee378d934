// Attributes that may depend on themselves, computed by iterating to a fixed point.
//
// The outermost call of a circular attribute repeats its evaluation, in rounds, until every approximation that was read
// equals the value that was then computed. The approximations of all circular attributes that the call reaches belong
// to one FixedPointSolver, and enter the caches only after the iteration converges. So an exception leaves nothing
// cached, and threads do not see each other's approximations.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>

#include "../detail/deep_stack.hpp"
#include "../shape/identity.hpp"
#include "cases.hpp"
#include "evaluation.hpp"

namespace pleach {
namespace detail {

class FixedPointSolver {
 public:
  /// The values that the iteration has computed so far for one circular attribute.
  struct Approximations {
    virtual ~Approximations() = default;
    virtual void commit_current_round() = 0;
  };

  FixedPointSolver() noexcept { evaluation.solver = this; }
  FixedPointSolver(const FixedPointSolver&) = delete;
  FixedPointSolver& operator=(const FixedPointSolver&) = delete;
  ~FixedPointSolver() { evaluation.solver = nullptr, evaluation.round = 0; }

  template <class F>
  auto solve(const F& one_round) {
    static std::atomic<std::uint64_t> rounds = 0;
    for (;;) {
      evaluation.round = ++rounds;
      has_changed_ = false;
      auto value = one_round();
      if (has_changed_) continue;
      for (const auto& [attribute, approximations] : approximations_) approximations->commit_current_round();
      return value;
    }
  }

  template <class G, class Owner>
  G& approximations_of(const Owner& attribute) {
    std::unique_ptr<Approximations>& approximations = approximations_[&attribute];
    if (approximations == nullptr) approximations = std::make_unique<G>(attribute);
    return static_cast<G&>(*approximations);
  }

  void note_change() noexcept { has_changed_ = true; }

 private:
  std::unordered_map<const void*, std::unique_ptr<Approximations>> approximations_;
  bool has_changed_ = false;
};

}  // namespace detail

template <class Signature>
class CircularAttribute;

/// An attribute that may depend on itself. Its value is the fixed point that iteration reaches from `initial`. `V`
/// needs ==. If the iteration does not converge, it never ends; it converges if the definitions are monotonic and the
/// values have no infinite ascending chain.
template <class V, class N>
class CircularAttribute<V(N)> {
  using Node = detail::Bare<N>;

 public:
  template <class... F>
  CircularAttribute(std::string name, V initial, F... functions)
      : name_(std::move(name)),
        initial_(std::move(initial)),
        definition_([list = pleach::cases(std::move(functions)...)](const Node& node) {
          return list.template apply<V>(node);
        }) {}

  /// Returns the value at `node`. Throws UndefinedAttribute if no case applies.
  V operator()(const Node& node) const {
    {
      const std::lock_guard lock(mutex_);
      if (const V* value = values_.find(detail::identity_of(node))) return *value;
    }
    if (detail::evaluation.solver != nullptr) return approximate(node);
    return detail::FixedPointSolver().solve([&] { return approximate(node); });
  }

  [[nodiscard]] const std::string& name() const noexcept { return name_; }
  /// Whether a final value for `node` is cached.
  [[nodiscard]] bool has_been_computed_at(const Node& node) const {
    const std::lock_guard lock(mutex_);
    return values_.find(detail::identity_of(node)) != nullptr;
  }
  /// Empties the cache.
  void reset() const {
    const std::lock_guard lock(mutex_);
    values_.clear();
  }
  /// Removes the cached value for `node`.
  void reset_at(const Node& node) const {
    const std::lock_guard lock(mutex_);
    values_.erase(detail::identity_of(node));
  }

 private:
  struct Approximation {
    std::optional<V> value;
    std::uint64_t round = 0;  // The last round of the iteration that asked for this value.
    bool was_read = false;    // Whether the value was read after that round began to recompute it.
  };

  struct Approximations : detail::FixedPointSolver::Approximations {
    explicit Approximations(const CircularAttribute& attribute) : owner(attribute) {}

    void commit_current_round() override {
      const std::lock_guard lock(owner.mutex_);
      at_nodes.erase_if([&](detail::NodeId node, const detail::NodeWatch& watch, Approximation& approximation) {
        if (approximation.round == detail::evaluation.round)
          owner.values_.insert(node, watch, std::move(*approximation.value));
        return true;
      });
    }

    const CircularAttribute& owner;
    detail::NodeMap<Approximation> at_nodes;
  };

  V approximate(const Node& node) const {
    detail::FixedPointSolver& solver = *detail::evaluation.solver;
    Approximation& approximation = solver.approximations_of<Approximations>(*this).at_nodes.at(node);
    ++detail::evaluation.approximations_read;
    if (!approximation.value) approximation.value.emplace(initial_);
    approximation.was_read = std::exchange(approximation.round, detail::evaluation.round) == detail::evaluation.round;
    if (approximation.was_read) return *approximation.value;

    const detail::Demand demand(name_, node, true);
    bool succeeded = false;
    const detail::OnExit unless_succeeded{[&] {
      if (!succeeded) approximation.round = 0;
    }};
    std::optional<V> value = detail::deep([&] { return definition_(node); });
    if (!value) detail::throw_undefined(name_, node);
    if (approximation.was_read && !(*value == *approximation.value)) solver.note_change();
    approximation.value.emplace(*value);
    succeeded = true;
    return std::move(*value);
  }

  std::string name_;
  V initial_;
  std::function<std::optional<V>(const Node&)> definition_;
  mutable std::mutex mutex_;
  mutable detail::NodeMap<V> values_;
};

}  // namespace pleach

// Attributes that may depend on themselves, computed by iterating to a fixed point.
//
// The outermost demand goes round until every guess that was read has proved right. Guesses, of all the circular
// attributes that it reaches, belong to that one search, and enter the attributes' caches only when it succeeds. So an
// exception leaves nothing behind, and threads do not see each other's guesses.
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

class Circle {
 public:
  /// One attribute's guesses.
  struct Guesses {
    virtual ~Guesses() = default;
    virtual void keep_those_of_this_round() = 0;
  };

  Circle() noexcept { evaluation.circle = this; }
  Circle(const Circle&) = delete;
  Circle& operator=(const Circle&) = delete;
  ~Circle() { evaluation.circle = nullptr, evaluation.round = 0; }

  template <class F>
  auto solve(const F& one_round) {
    static std::atomic<std::uint64_t> rounds = 0;
    for (;;) {
      evaluation.round = ++rounds;
      was_wrong_ = false;
      auto value = one_round();
      if (was_wrong_) continue;
      for (const auto& [attribute, guesses] : guesses_) guesses->keep_those_of_this_round();
      return value;
    }
  }

  template <class G, class Owner>
  G& guesses_of(const Owner& attribute) {
    std::unique_ptr<Guesses>& guesses = guesses_[&attribute];
    if (guesses == nullptr) guesses = std::make_unique<G>(attribute);
    return static_cast<G&>(*guesses);
  }

  void note_wrong_guess() noexcept { was_wrong_ = true; }

 private:
  std::unordered_map<const void*, std::unique_ptr<Guesses>> guesses_;
  bool was_wrong_ = false;
};

}  // namespace detail

template <class Signature>
class CircularAttribute;

/// The fixed point that iteration reaches from `initial`. Values need ==, and iteration has to converge: it does if
/// the definitions are monotonic and values cannot grow for ever.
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

  V operator()(const Node& node) const {
    {
      const std::lock_guard lock(mutex_);
      if (const V* value = values_.find(detail::identity_of(node))) return *value;
    }
    if (detail::evaluation.circle != nullptr) return guess_at(node);
    return detail::Circle().solve([&] { return guess_at(node); });
  }

  [[nodiscard]] const std::string& name() const noexcept { return name_; }
  [[nodiscard]] bool has_been_computed_at(const Node& node) const {
    const std::lock_guard lock(mutex_);
    return values_.find(detail::identity_of(node)) != nullptr;
  }
  void reset() const {
    const std::lock_guard lock(mutex_);
    values_.clear();
  }
  void reset_at(const Node& node) const {
    const std::lock_guard lock(mutex_);
    values_.erase(detail::identity_of(node));
  }

 private:
  struct Guess {
    std::optional<V> value;
    std::uint64_t round = 0;  // The last in which it was demanded.
    bool was_read = false;    // Since that round began to compute it.
  };

  struct Guesses : detail::Circle::Guesses {
    explicit Guesses(const CircularAttribute& attribute) : owner(attribute) {}

    void keep_those_of_this_round() override {
      const std::lock_guard lock(owner.mutex_);
      at_nodes.erase_if([&](detail::NodeId node, const detail::NodeWatch& watch, Guess& guess) {
        if (guess.round == detail::evaluation.round) owner.values_.insert(node, watch, std::move(*guess.value));
        return true;
      });
    }

    const CircularAttribute& owner;
    detail::NodeMap<Guess> at_nodes;
  };

  V guess_at(const Node& node) const {
    detail::Circle& circle = *detail::evaluation.circle;
    Guess& guess = circle.guesses_of<Guesses>(*this).at_nodes.at(node);
    ++detail::evaluation.guesses_read;
    if (!guess.value) guess.value.emplace(initial_);
    guess.was_read = std::exchange(guess.round, detail::evaluation.round) == detail::evaluation.round;
    if (guess.was_read) return *guess.value;

    const detail::Demand demand(name_, node, true);
    bool succeeded = false;
    const detail::OnExit unless_succeeded{[&] {
      if (!succeeded) guess.round = 0;
    }};
    std::optional<V> value = detail::deep([&] { return definition_(node); });
    if (!value) detail::throw_undefined(name_, node);
    if (guess.was_read && !(*value == *guess.value)) circle.note_wrong_guess();
    guess.value.emplace(*value);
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

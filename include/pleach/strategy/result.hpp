// The concept of a strategy, and the Result that a strategy returns.
//
// An unchanged result carries no term. This keeps untouched subterms shared, and lets a traversal that changes nothing
// run without copying any handle.
#pragma once

#include <memory>
#include <type_traits>
#include <utility>

#include "../shape/dispose.hpp"

namespace pleach {

namespace detail {
struct Failed {};
struct Unchanged {};
}  // namespace detail

/// Converts to the Result of a strategy that fails.
inline constexpr detail::Failed failed;

/// Converts to the Result of a strategy that succeeds without changing its subject.
inline constexpr detail::Unchanged unchanged;

/// The outcome of a strategy on a `T`: `failed`, `unchanged`, or a new term. A new term that is never moved out with
/// take() is destroyed as by `dispose`, so intermediate trees may be of any depth.
template <class T>
class Result {
 public:
  Result(detail::Failed /*outcome*/) noexcept : state_(State::failure) {}
  Result(detail::Unchanged /*outcome*/) noexcept : state_(State::kept) {}
  Result(T&& term) : term_(std::move(term)), state_(State::replaced) {}
  // NOLINTBEGIN(performance-noexcept-move-constructor): that is up to T.
  Result(Result&& other) noexcept(std::is_nothrow_move_constructible_v<T>) { take_over(other); }
  Result& operator=(Result&& other) noexcept(std::is_nothrow_move_constructible_v<T>) {
    if (this != &other) {
      if (changed()) discard();
      take_over(other);
    }
    return *this;
  }
  // NOLINTEND(performance-noexcept-move-constructor)
  PLEACH_DETAIL_INLINE ~Result() {
    if (changed()) discard();
  }

  /// Whether the strategy succeeded.
  explicit operator bool() const noexcept { return state_ != State::failure; }
  /// Whether the strategy succeeded with a new term.
  [[nodiscard]] bool changed() const noexcept { return state_ == State::replaced; }

  /// Returns the new term. Requires `changed()`.
  [[nodiscard]] const T& value() const noexcept { return term_; }
  [[nodiscard]] T& value() noexcept { return term_; }
  /// Returns the new term if there is one, and otherwise `subject`.
  [[nodiscard]] const T& value_or(const T& subject) const noexcept { return changed() ? term_ : subject; }

  /// Moves the new term out, and leaves the result `unchanged`. Requires `changed()`.
  [[nodiscard]] T take() {
    T term = std::move(term_);
    term_.~T();
    state_ = State::kept;
    return term;
  }

 private:
  enum class State : unsigned char { failure, kept, replaced };

  void take_over(Result& other) {
    if (other.changed()) {
      std::construct_at(std::addressof(term_), std::move(other.term_));
      other.term_.~T();
      other.state_ = State::kept;
      state_ = State::replaced;
    } else {
      state_ = other.state_;
    }
  }

  [[gnu::noinline]] void discard() noexcept {
    detail::dismantle(term_);
    term_.~T();
    state_ = State::kept;
  }

  union {
    T term_;
  };
  State state_;
};

namespace detail {
struct AnySubject {};
}  // namespace detail

/// A strategy is a value with `template <class T> Result<T> operator()(const T&) const`.
template <class S>
concept IsStrategy = std::is_class_v<S> && requires(const S& strategy, const detail::AnySubject& subject) {
  { strategy(subject) } -> std::same_as<Result<detail::AnySubject>>;
};

}  // namespace pleach

// Hearing of each rewrite: a rule's result, or a node rebuilt around new children.
//
// A callback holds for as long as its strategy runs, on that thread. So it also hears of what happens behind an
// AnyStrategy or in a rewrite that a rule starts, no strategy is compiled twice, and with no callback a rewrite costs
// one more comparison.
#pragma once

#include <type_traits>
#include <utility>

#include "../shape/compare.hpp"
#include "../shape/identity.hpp"
#include "../shape/make.hpp"
#include "result.hpp"

namespace pleach {
namespace detail {

struct Rewriting {
  const void* sort;  // The type of both terms.
  const void* old;
  void* fresh;  // A Result that has changed.
  NodeId old_id;
  NodeId fresh_id;
  NodeWatch (*watch_fresh)(const void* fresh);  // Null if the terms have no identity.
};

class Listener {
 public:
  using Hear = void (*)(const void* state, const Rewriting&);

  Listener(Hear hear, const void* state) noexcept : hear_(hear), state_(state), outer_(std::exchange(current_, this)) {}
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener() { current_ = outer_; }

  static bool any() noexcept { return current_ != nullptr; }

  template <class T>
  [[gnu::noinline]] static void tell(const T& old, Result<T>& fresh) {
    const struct Restore {
      const Listener* innermost;
      ~Restore() { current_ = innermost; }
    } restore{current_};
    while (const Listener* listener = current_) {
      current_ = listener->outer_;  // A callback does not hear of its own rewrites.
      Rewriting event{&type_tag<T>, std::addressof(old), &fresh, {}, {}, nullptr};
      if constexpr (has_identity<T>) {
        event.old_id = detail::identity_of(old);
        event.fresh_id = detail::identity_of(fresh.value());
        event.watch_fresh = [](const void* term) {
          return detail::watch(static_cast<const Result<T>*>(term)->value());
        };
      }
      listener->hear_(listener->state_, event);
    }
  }

 private:
  static inline constinit thread_local const Listener* current_ = nullptr;
  Hear hear_;
  const void* state_;
  const Listener* outer_;
};

/// `fresh` as the outcome of rewriting `old`, once the callbacks have had their say.
template <class T>
Result<T> replaced(const T& old, std::type_identity_t<T>&& fresh) {
  Result<T> result(std::move(fresh));
  if (Listener::any()) [[unlikely]] {
    Listener::tell(old, result);
  }
  return result;
}

/// As `replaced`, for a term that may turn out to be the old one.
template <class T>
Result<T> replaced_unless_same(const T& old, std::type_identity_t<T>&& fresh) {
  Result<T> result = detail::replaced(old, std::move(fresh));
  if (Same{}(old, result.value())) result = unchanged;
  return result;
}

template <class F, class S>
struct WithCallback {
  F rewriting;
  S strategy;

  template <class T>
  Result<T> operator()(const T& subject) const {
    const Listener listener(hear, &rewriting);
    return strategy(subject);
  }

  static void hear(const void* state, const Rewriting& event) {
    using Sort = Nth<0, typename Signature<F>::Parameters>;
    if (event.sort != &type_tag<Sort>) return;
    const F& function = *static_cast<const F*>(state);
    const Sort& old = *static_cast<const Sort*>(event.old);
    Result<Sort>& fresh = *static_cast<Result<Sort>*>(event.fresh);
    if constexpr (std::is_void_v<typename Signature<F>::Return>) {
      function(old, fresh.value());
    } else {
      fresh = pleach::make<Sort>(function(old, fresh.take()));
    }
  }
};

template <class S>
struct Dispatch {
  S strategy;

  template <class T>
  Result<T> operator()(const T& subject) const {
    Result<T> result = strategy(subject);
    if (!result || !Listener::any()) return result;
    return detail::replaced_unless_same(subject, result.changed() ? result.take() : duplicate(subject));
  }
};

}  // namespace detail

/// Runs `s`, calling `rewriting(old, fresh)` for each rule that fires and each node that is rebuilt, where the term
/// has the type of its parameters. What it returns, if anything, takes the place of `fresh`.
template <class F, IsStrategy S>
constexpr auto with_callback(F rewriting, S s) {
  return detail::WithCallback<F, S>{std::move(rewriting), std::move(s)};
}

/// Reports each success of `s` to the callbacks, as a rule does.
template <IsStrategy S>
constexpr auto dispatch(S s) {
  return detail::Dispatch<S>{std::move(s)};
}

}  // namespace pleach

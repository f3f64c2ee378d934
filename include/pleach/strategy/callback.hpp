// Callbacks that observe each rewrite: every result of a rule, and every node that is rebuilt with new children.
//
// A callback is registered in a thread-local list while its strategy runs. It therefore also sees rewrites behind an
// AnyStrategy and in a nested call of `rewrite`, and no strategy has to be instantiated twice. Without callbacks, the
// cost is one comparison per rewrite.
#pragma once

#include <type_traits>
#include <utility>

#include "../shape/compare.hpp"
#include "../shape/identity.hpp"
#include "../shape/make.hpp"
#include "result.hpp"

namespace pleach {
namespace detail {

struct RewriteEvent {
  const void* sort;  // The address of type_tag<T>, where T is the type of the old and the new term.
  const void* old;
  void* fresh;  // Points to a Result that holds the new term.
  NodeId old_id;
  NodeId fresh_id;
  NodeWatch (*watch_fresh)(const void* fresh);  // Null if the terms have no identity.
};

/// Registers a callback on this thread, for as long as the Listener exists.
class Listener {
 public:
  using Callback = void (*)(const void* state, const RewriteEvent&);

  Listener(Callback on_rewrite, const void* state) noexcept
      : callback_(on_rewrite), state_(state), outer_(std::exchange(current_, this)) {}
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener() { current_ = outer_; }

  static bool any() noexcept { return current_ != nullptr; }

  template <class T>
  [[gnu::noinline]] static void notify(const T& old, Result<T>& fresh) {
    const struct Restore {
      const Listener* innermost;
      ~Restore() { current_ = innermost; }
    } restore{current_};
    while (const Listener* listener = current_) {
      current_ = listener->outer_;  // A callback is not notified of the rewrites that it makes itself.
      RewriteEvent event{&type_tag<T>, std::addressof(old), &fresh, {}, {}, nullptr};
      if constexpr (has_identity<T>) {
        event.old_id = detail::identity_of(old);
        event.fresh_id = detail::identity_of(fresh.value());
        event.watch_fresh = [](const void* term) {
          return detail::watch(static_cast<const Result<T>*>(term)->value());
        };
      }
      listener->callback_(listener->state_, event);
    }
  }

 private:
  static inline constinit thread_local const Listener* current_ = nullptr;
  Callback callback_;
  const void* state_;
  const Listener* outer_;
};

/// Notifies the callbacks that `fresh` replaces `old`, and returns the new term, which they may have replaced.
template <class T>
Result<T> replaced(const T& old, std::type_identity_t<T>&& fresh) {
  Result<T> result(std::move(fresh));
  if (Listener::any()) [[unlikely]] {
    Listener::notify(old, result);
  }
  return result;
}

/// Like `replaced`, but returns `unchanged` if `same` holds between the new term and `old`.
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
    const Listener listener(on_rewrite, &rewriting);
    return strategy(subject);
  }

  static void on_rewrite(const void* state, const RewriteEvent& event) {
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

/// Applies `s`, and calls `rewriting(old, fresh)` whenever a rule returns a term or a node is rebuilt, provided that
/// the term has the type of the parameters of `rewriting`. If `rewriting` returns a value, that replaces `fresh`. Fails
/// if `s` fails.
template <class F, IsStrategy S>
constexpr auto with_callback(F rewriting, S s) {
  return detail::WithCallback<F, S>{std::move(rewriting), std::move(s)};
}

/// Applies `s`, and reports each success to the callbacks of any enclosing `with_callback`, even if nothing changed.
/// Fails if `s` fails.
template <IsStrategy S>
constexpr auto dispatch(S s) {
  return detail::Dispatch<S>{std::move(s)};
}

}  // namespace pleach

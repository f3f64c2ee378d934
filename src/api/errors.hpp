// Turns internal exceptions and diagnostics into the public Error and Message. Every public function goes through this.
#pragma once

#include <pleach/engine/api.hpp>

#include "support/diagnostic.hpp"

namespace pleach::api {

// Where a public name and an internal one are the same, as for Error, Term and Context, the unqualified name still
// means the public one.
using namespace internal;

namespace detail {

[[nodiscard]] Message message_of(const Diagnostic& diagnostic);

/// The error for a call that the library does not allow.
[[nodiscard]] Error misuse(std::string_view what);

/// Runs `work`, and rethrows an internal exception as a public Error. The Error's messages start with those in
/// `reported`, a list that `work` may add to.
void translate_errors(const std::function<void()>& work, const std::vector<Message>& reported = {});

/// translate_errors() for work that returns a value.
template <typename Work>
auto translating_errors(const Work& work) {
  std::optional<decltype(work())> result;
  translate_errors([&] { result.emplace(work()); });
  return std::move(*result);
}

/// translate_errors() for work that reports diagnostics. Returns its warnings if it succeeds.
std::vector<Message> gather_diagnostics(const std::function<void(Diagnostics&)>& work);

/// Like gather_diagnostics(), for long work. Warnings go to `on_warning` at once, until the first error. That error and
/// all later messages go into the Error.
void stream_diagnostics(const std::function<void(Diagnostics&)>& work,
                        const std::function<void(const Message&)>& on_warning);

}  // namespace detail
}  // namespace pleach::api

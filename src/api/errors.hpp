// Turns what pleach throws and reports within itself into the public Error and Message.
#pragma once

#include <pleach/engine/api.hpp>

#include "support/diagnostic.hpp"

namespace pleach::api {
// Where a public name and an internal one are the same, as for Error, Term and Context, the public one is found.
using namespace internal;
}  // namespace pleach::api

namespace pleach::api::detail {

[[nodiscard]] Message message_of(const Diagnostic& diagnostic);
[[nodiscard]] Error misuse(std::string_view what);

/// Runs `work`. The Error that comes out starts with what `reported` holds by then.
void translate_errors(const std::function<void()>& work, const std::vector<Message>& reported = {});

template <typename Work>
auto translating_errors(const Work& work) {
  std::optional<decltype(work())> result;
  translate_errors([&] { result.emplace(work()); });
  return std::move(*result);
}

/// The same for work that reports diagnostics. Gives its warnings.
std::vector<Message> gather_diagnostics(const std::function<void(Diagnostics&)>& work);

}  // namespace pleach::api::detail

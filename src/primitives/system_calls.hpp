// What the primitives that call the operating system share. When a call fails, so does the primitive, and the
// reason is kept for `perror`.
#pragma once

#include <cerrno>
#include <optional>
#include <string>

#include "primitives/host.hpp"

namespace pleach::internal::primitives {

struct LastError : State {
  static constexpr Part part = Part::last_error;

  explicit LastError(Host& /*host*/) {}

  int number = 0;
};

[[nodiscard]] inline Word fail_with(Host& host, int error_number) {
  host.state<LastError>().number = error_number;
  return detail::no_term;
}

/// Returns the bytes of a string term, for a system call. Returns nothing if `term` is not a string, or contains a NUL,
/// at which the operating system would cut it short.
[[nodiscard]] inline std::optional<std::string> as_c_string(Word term) {
  const auto bytes = as_string(term);
  if (!bytes || bytes->find('\0') != std::string_view::npos) return std::nullopt;
  return std::string(*bytes);
}

}  // namespace pleach::internal::primitives

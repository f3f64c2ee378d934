// Environment variables. An empty one counts as unset.
#pragma once

#include <cstdlib>
#include <string>
#include <string_view>

namespace pleach::internal {

[[nodiscard]] inline std::string_view environment(const char* name, std::string_view otherwise = "") {
  const char* value = std::getenv(name);
  return value == nullptr || *value == '\0' ? otherwise : value;
}

/// Returns pleach's folder under an XDG base directory: `$variable/pleach`, or else `$HOME/usual/pleach`, where `usual`
/// is a default such as ".cache". Returns an empty string if neither variable is set.
[[nodiscard]] inline std::string user_folder(const char* variable, const std::string& usual) {
  // The XDG specification says to ignore a relative path.
  if (const std::string base(environment(variable)); base.starts_with('/')) return base + "/pleach";
  if (const std::string home(environment("HOME")); home.starts_with('/')) return home + "/" + usual + "/pleach";
  return {};
}

}  // namespace pleach::internal

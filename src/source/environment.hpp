// Environment variables. An empty one counts as unset.
#pragma once

#include <cstdlib>
#include <string_view>

namespace pleach {

[[nodiscard]] inline std::string_view environment(const char* name, std::string_view otherwise = "") {
  const char* value = std::getenv(name);
  return value == nullptr || *value == '\0' ? otherwise : value;
}

}  // namespace pleach

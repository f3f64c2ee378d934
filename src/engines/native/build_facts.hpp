// The headers and flags from pleach's own build that generated code is compiled with. CMake writes the definitions.
#pragma once

#include <array>
#include <string_view>

namespace pleach::internal::native {

struct Header {
  std::string_view name;  // Within pleach/detail.
  std::string_view text;
};

extern const std::array<Header, 3> prelude_headers;

/// Flags that code must share with the runtime, such as sanitizers.
extern const std::string_view runtime_flags;

}  // namespace pleach::internal::native

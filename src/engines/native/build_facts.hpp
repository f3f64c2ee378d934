// The headers and flags from pleach's own build that generated code is compiled with. CMake writes the definitions.
#pragma once

#include <span>
#include <string_view>

namespace pleach::internal::native {

struct Header {
  std::string_view name;  // The file's name within include/pleach/detail.
  std::string_view text;
};

extern const std::span<const Header> prelude_headers;

/// The compiler flags that generated code must share with the runtime, such as those for sanitizers.
extern const std::string_view runtime_flags;

}  // namespace pleach::internal::native

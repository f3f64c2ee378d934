// Loading machine code.
#pragma once

#include <memory>
#include <string_view>

#include "platform/private_files.hpp"

namespace pleach::internal {

class SharedLibrary {
 public:
  /// Loads `image`, the contents of a shared library, and looks up `symbol` in it. Throws Error if either step fails.
  ///
  /// If `file` is given, it must start with `image`. It is loaded in place of a copy in memory, so that a profiler can
  /// find the names of the functions, unless its file system forbids running code.
  SharedLibrary(std::string_view image, const char* symbol, const TrustedFile* file = nullptr);

  /// The address of the symbol that the constructor looked up, valid while this object lives.
  [[nodiscard]] const void* address() const { return address_; }

 private:
  struct Unload {
    void operator()(void* handle) const;
  };

  std::unique_ptr<void, Unload> handle_;
  const void* address_ = nullptr;
};

}  // namespace pleach::internal

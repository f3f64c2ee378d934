// Loading machine code from bytes in memory.
//
// The library is loaded from a private copy, so the bytes that run are the bytes that the caller has checked, whatever
// happens meanwhile to the file that they came from.
#pragma once

#include <memory>
#include <string_view>

#include "platform/descriptor.hpp"

namespace pleach::internal {

class SharedLibrary {
 public:
  /// Loads `image`, the contents of a shared library, and looks up `symbol` in it. Throws Error if either step fails.
  SharedLibrary(std::string_view image, const char* symbol);

  /// The address of the symbol that the constructor looked up, valid while this object lives.
  [[nodiscard]] const void* address() const { return address_; }

 private:
  struct Unload {
    void operator()(void* handle) const;
  };

  Descriptor copy_;  // Stays open, since dlopen() tells libraries apart by their paths, /proc/self/fd/N.
  std::unique_ptr<void, Unload> handle_;
  const void* address_ = nullptr;
};

}  // namespace pleach::internal

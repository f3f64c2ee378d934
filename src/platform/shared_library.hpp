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
  /// `image` is the contents of a shared library that exports `symbol`. Throws Error if it is not.
  SharedLibrary(std::string_view image, const char* symbol);

  /// The address of that symbol, valid while this object lives.
  [[nodiscard]] const void* address() const { return address_; }

 private:
  struct Unload {
    void operator()(void* handle) const;
  };

  Descriptor copy_;  // Stays open, since the loader tells libraries apart by a path that holds this number.
  std::unique_ptr<void, Unload> handle_;
  const void* address_ = nullptr;
};

}  // namespace pleach::internal

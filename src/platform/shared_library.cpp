#include "platform/shared_library.hpp"

#include <dlfcn.h>

#include <atomic>

#include "support/diagnostic.hpp"

namespace pleach::internal {
namespace {

/// Loads the library that is open as `descriptor`. dlopen() would return an earlier library that had the same path, so
/// each call spells the path differently.
void* open_library(int descriptor) {
  static std::atomic<std::uint64_t> calls = 0;
  std::string path = "/proc/self/fd";
  for (std::uint64_t digits = calls++; digits > 0; digits /= 2) path += digits % 2 == 0 ? "/." : "//.";
  return ::dlopen(formatted("{}/{}", path, descriptor).c_str(), RTLD_NOW | RTLD_LOCAL);
}

}  // namespace

SharedLibrary::SharedLibrary(std::string_view image, const char* symbol, const TrustedFile* file) {
  if (file != nullptr) handle_.reset(open_library(file->descriptor()));
  if (!handle_) {
    const Descriptor copy = make_memory_file("pleach-rules");
    write_all(copy.get(), image, "the compiled rules");
    handle_.reset(open_library(copy.get()));
  }
  if (handle_) address_ = ::dlsym(handle_.get(), symbol);
  if (address_ == nullptr) throw Error(error(Code::compiler, {}, "cannot load the compiled rules: {}", ::dlerror()));
}

void SharedLibrary::Unload::operator()(void* handle) const { ::dlclose(handle); }

}  // namespace pleach::internal

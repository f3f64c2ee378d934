#include "platform/shared_library.hpp"

#include <dlfcn.h>

#include "support/diagnostic.hpp"

namespace pleach::internal {

SharedLibrary::SharedLibrary(std::string_view image, const char* symbol) : copy_(make_memory_file("pleach-rules")) {
  const std::string path = formatted("/proc/self/fd/{}", copy_.get());
  write_all(copy_.get(), image, path);
  handle_.reset(::dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL));
  if (handle_) address_ = ::dlsym(handle_.get(), symbol);
  if (address_ == nullptr) throw Error(error(Code::compiler, {}, "cannot load the compiled rules: {}", ::dlerror()));
}

void SharedLibrary::Unload::operator()(void* handle) const { ::dlclose(handle); }

}  // namespace pleach::internal

#include "platform/processor.hpp"

#include <sys/utsname.h>

namespace pleach::internal {

std::string processor_architecture() {
  utsname system{};
  ::uname(&system);
  return static_cast<const char*>(system.machine);
}

bool has_jump_erratum() {
#ifdef __x86_64__
  return __builtin_cpu_is("skylake") || __builtin_cpu_is("skylake-avx512") || __builtin_cpu_is("cascadelake");
#else
  return false;
#endif
}

}  // namespace pleach::internal

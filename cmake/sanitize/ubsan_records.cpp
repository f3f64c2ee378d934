// Keeps UBSan's own records out of ASan's way, so that a sanitized pleach starts and ends sooner.
//
// GCC gives each UBSan check a record of its place, and treats that as a global of the program. ASan would register
// some 250,000 of them at every start, and LeakSanitizer would scan their 40 MB at every exit. No code of pleach
// addresses a record, and none points into the heap.
//
// Invariant: every real global keeps its red zones, and stays a root for the leak check.
#include <sanitizer/lsan_interface.h>
#include <sys/mman.h>

#include <cstddef>
#include <cstdlib>

/// The layout of `__asan_global`, which no public header declares.
struct Global {
  const char* address;
  std::size_t size;
  std::size_t size_with_red_zone;
  const char* name;
  const void* others[4];
};

// The linker makes these names, from ubsan_records.ld and from --wrap.
extern char records_begin[] asm("pleach_records_begin");
extern char records_end[] asm("pleach_records_end");
void asan_register(const Global* globals, std::size_t count) asm("__real___asan_register_globals");
void register_globals(const Global* globals, std::size_t count) asm("__wrap___asan_register_globals");
void unregister_globals(const Global* globals, std::size_t count) asm("__wrap___asan_unregister_globals");

namespace {

bool is_record(const Global& global) {
  // The interceptor of strncmp would take longer than the rest of the start.
  const char* name = global.name;
  for (const char* prefix = "*.Lubsan_"; *prefix != '\0'; ++prefix, ++name) {
    if (*name != *prefix) return false;
  }
  return true;
}

/// The section is read-only just to the loader: UBSan marks the records that it reports, and a few real globals are
/// among them.
[[gnu::constructor(101)]] void make_records_writable() {
  if (::mprotect(records_begin, records_end - records_begin, PROT_READ | PROT_WRITE) != 0) std::abort();
}

}  // namespace

void register_globals(const Global* globals, std::size_t count) {
  for (const Global* global = globals; global != globals + count; ++global) {
    if (is_record(*global)) continue;
    asan_register(global, 1);
    if (global->address >= records_begin && global->address < records_end) {
      __lsan_register_root_region(global->address, global->size);
    }
  }
}

// An executable is never unloaded, so its red zones can stay to the end.
void unregister_globals(const Global* /*globals*/, std::size_t /*count*/) {}

/* A section for UBSan's records, outside the writable segments that LeakSanitizer scans. See ubsan_records.cpp. */
SECTIONS {
  .ubsan_records (READONLY) : ALIGN(CONSTANT(MAXPAGESIZE)) {
    pleach_records_begin = .;
    *libpleach_*.a:(.data.rel.local)
    pleach_records_end = .;
  }
} INSERT AFTER .rodata;

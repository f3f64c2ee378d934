// The effect flags that others rely on for safety. A primitive that lacks `files` escapes the file sandbox, and one
// that lacks `outside` is run by the fuzzers. So a change to these sets must be deliberate.
#include <gtest/gtest.h>

#include <set>

#include "primitives/primitive.hpp"

namespace pleach::internal::primitives {
namespace {

using PrimitiveNames = std::set<std::string_view>;

template <typename Value>
PrimitiveNames primitives_with(Value Primitive::*member, Value wanted) {
  PrimitiveNames names;
  for (const std::span<const Primitive> group : primitive_groups()) {
    for (const Primitive& each : group) {
      if (each.*member == wanted) names.insert(each.name);
    }
  }
  return names;
}

TEST(Effects, ThesePrimitivesUseTheFileSystem) {
  EXPECT_EQ(primitives_with(&Primitive::effects, Effects::files),
            (PrimitiveNames{"change_directory", "check_access", "current_directory", "file_status", "list_directory",
                            "make_directory", "make_temporary_directory", "make_temporary_file", "open_replacement",
                            "open_stream", "format_file", "parse_file", "read_input", "remove_directory", "remove_file",
                            "rename_file"}));
}

TEST(Effects, TheseOthersReachOutsideTheRun) {
  const PrimitiveNames streams{"SSL_fputs", "close_stream", "copy_stream",  "discard_stream", "flush_stream",
                               "print",     "read_byte",    "read_line",    "read_next_term", "read_only_term",
                               "read_text", "write_byte",   "write_output", "write_term",     "write_text"};
  PrimitiveNames all{"claim_io",   "cpu_microseconds", "environment_variable", "epoch_seconds",
                     "exit",       "is_terminal",      "last_error",           "local_time",
                     "process_id", "process_times",    "ticks_per_second"};
  all.insert(streams.begin(), streams.end());
  EXPECT_EQ(primitives_with(&Primitive::effects, Effects::outside), all);
}

TEST(Effects, UsingFilesIncludesEveryOtherEffect) {
  for (const Effects each : {Effects::errors, Effects::state, Effects::outside}) {
    EXPECT_TRUE(find_primitive("open_stream")->has(each));
  }
  EXPECT_FALSE(find_primitive("print")->has(Effects::files));
}

TEST(Effects, ThesePrimitivesNeedOrigins) {
  EXPECT_EQ(
      primitives_with(&Primitive::role, Role::uses_origins),
      (PrimitiveNames{"copy_origin", "error_at", "error_text_at", "inherit_origin", "origin_extent", "origin_offsets",
                      "origin_position", "origin_text", "place_origin", "same_origin", "warning_at"}));
}

// With two of one name, find_primitive() would return the flags of only the first.
TEST(Effects, NoTwoPrimitivesShareAName) {
  for (const std::span<const Primitive> group : primitive_groups()) {
    for (const Primitive& each : group) EXPECT_EQ(find_primitive(each.name), &each) << each.name;
  }
}

}  // namespace
}  // namespace pleach::internal::primitives

// What lets `new` make a name that no string has, without a table of all strings.
//
// Fresh names have the form `stem_number`. Each string of that form, as it is made, raises the counter of its stem
// past its number. Stems share a fixed set of counters by their hash, which only makes some numbers larger.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace pleach::internal {

class NameCounters {
 public:
  static constexpr std::size_t size = 1024;

  void note(std::string_view text) {
    if (!text.empty() && is_digit(text.back())) note_numbered(text);
  }

  /// A number that has followed `stem` in no string so far. Nothing if the counter has run out.
  [[nodiscard]] std::optional<std::uint64_t> unused_after(std::string_view stem) const;

  /// Notes all that `other` has noted.
  void merge(const NameCounters& other);

 private:
  static bool is_digit(char c) { return c >= '0' && c <= '9'; }
  void note_numbered(std::string_view text);

  std::array<std::uint64_t, size> next_{};
};

}  // namespace pleach::internal

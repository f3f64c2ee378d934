// Counters that let Stratego's `new` make a name unlike every existing string, without a table of all strings.
//
// Fresh names have the form `stem_number`. Whenever a string of that form is made, the counter of its stem is raised
// past its number. Stems are hashed to a fixed set of counters; a collision only makes some numbers larger.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "support/text.hpp"

namespace pleach::internal {

class NameCounters {
 public:
  static constexpr std::size_t size = 1024;

  void note(std::string_view text) {
    if (!text.empty() && is_digit(text.back())) note_numbered(text);
  }

  /// Returns a number n such that note() has seen no string `stem_n`, or nothing if the numbers have run out.
  [[nodiscard]] std::optional<std::uint64_t> unused_after(std::string_view stem) const;

  /// Raises each counter to at least its value in `other`.
  void merge(const NameCounters& other);

 private:
  void note_numbered(std::string_view text);

  std::array<std::uint64_t, size> next_{};
};

}  // namespace pleach::internal

// Sets of Unicode code points, as SDF3's `[a-z]` and `~[\n]` denote them.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "support/utf8.hpp"

namespace pleach::internal::sdf {

class CharClass {
 public:
  using Range = std::pair<char32_t, char32_t>;  // Both ends are included.

  CharClass() = default;
  /// The ranges may overlap, and come in any order.
  explicit CharClass(std::vector<Range> ranges);

  [[nodiscard]] bool contains(char32_t code) const {
    return code < 128 ? (ascii_[code / 64] >> code % 64 & 1) != 0 : contains_wide(code);
  }

  [[nodiscard]] CharClass operator~() const;
  [[nodiscard]] CharClass operator|(const CharClass& other) const;
  [[nodiscard]] CharClass operator&(const CharClass& other) const { return ~(~*this | ~other); }

  /// Sorted, and no two touch.
  [[nodiscard]] const std::vector<Range>& ranges() const { return ranges_; }

  /// The class in SDF3's notation. Equal classes have equal texts.
  [[nodiscard]] std::string text() const;

 private:
  [[nodiscard]] bool contains_wide(char32_t code) const;

  std::vector<Range> ranges_;
  std::array<std::uint64_t, 2> ascii_{};
};

/// The character at `at`, which must be within `text`. A byte that is not UTF-8 counts as one U+FFFD, so that a comment
/// or a string in another encoding is passed through.
[[nodiscard]] inline utf8::Character character_at(std::string_view text, std::size_t at) {
  const auto byte = static_cast<unsigned char>(text[at]);
  return byte < 128 ? utf8::Character{byte, 1} : utf8::first_of(text.substr(at)).value_or(utf8::Character{0xfffd, 1});
}

}  // namespace pleach::internal::sdf

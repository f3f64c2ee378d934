// Finds the files that need not be parsed, by searching for words, which is a hundred times faster than parsing.
//
// The program is interpreted abstractly, assuming that every pattern with literal text in it fails. If it then changes
// nothing and has no side effect, it can affect only a file that contains all the literals of one of those patterns.
#pragma once

#include "codemod/rules/services.hpp"
#include "stratego/core/core.hpp"

namespace pleach::internal::codemod {

/// Text that a file must contain for a pattern to match in it.
struct RequiredText {
  std::string text;
  bool is_whole_word = false;  // True for a name or a keyword, so that `len` in `length` does not count.

  auto operator<=>(const RequiredText&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm.
};

class Prefilter {
 public:
  /// A default Prefilter accepts every file.
  Prefilter() = default;
  Prefilter(const stratego::core::Unit& unit, const Services& services);

  [[nodiscard]] bool may_matter(std::string_view text) const;

 private:
  /// For each pattern, the texts that a match needs, longest first. Unset if no file can be skipped.
  std::optional<std::vector<std::vector<RequiredText>>> patterns_;
};

}  // namespace pleach::internal::codemod

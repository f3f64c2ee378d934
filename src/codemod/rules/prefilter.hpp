// Which files need not be parsed. Searching for a word is a hundred times faster.
//
// The program is run on no term in particular, supposing that each pattern with a literal in it fails. If it then
// builds nothing and has no effect, it does nothing to a file that lacks a literal of each pattern that it tried.
#pragma once

#include "codemod/rules/services.hpp"
#include "stratego/core/core.hpp"

namespace pleach::internal::codemod {

/// Text that is in any file in which a pattern matches.
struct RequiredText {
  std::string text;
  bool is_whole_word = false;  // A name or a keyword, so that `len` in `length` does not count.

  auto operator<=>(const RequiredText&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm.
};

class Prefilter {
 public:
  /// Lets every file pass.
  Prefilter() = default;
  Prefilter(const stratego::core::Unit& unit, const Services& services);

  [[nodiscard]] bool may_matter(std::string_view text) const;

 private:
  std::optional<std::vector<std::vector<RequiredText>>> patterns_;  // The literals of each, the longest first.
};

}  // namespace pleach::internal::codemod

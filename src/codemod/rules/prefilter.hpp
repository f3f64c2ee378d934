// Finds the files that need not be parsed, by searching for words, which is a hundred times faster than parsing.
//
// The program is interpreted abstractly, assuming that every pattern with literal text in it fails. If it then changes
// nothing and has no side effect, it can affect only a file that contains all the literals of one of those patterns.
#pragma once

#include "codemod/quote/required_text.hpp"
#include "codemod/rules/services.hpp"
#include "stratego/core/core.hpp"

namespace pleach::internal::codemod {

class Prefilter {
 public:
  /// A default Prefilter accepts every file.
  Prefilter() = default;
  /// `entry` is an index into the entries of `unit`.
  Prefilter(const stratego::core::Unit& unit, std::size_t entry, const Services& services);

  [[nodiscard]] bool may_matter(std::string_view text) const;

 private:
  /// For each pattern, the texts that a match needs, longest first. Unset if no file can be skipped.
  std::optional<std::vector<std::vector<RequiredText>>> patterns_;
};

}  // namespace pleach::internal::codemod

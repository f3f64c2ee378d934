// A piece of a user's text that a parser gets as a file of its own: a test in a comment, or a line at a prompt.
// What the parser says of that file is then moved back to where the piece really stands.
#pragma once

#include "support/diagnostic.hpp"

namespace pleach::internal {

class Fragment {
 public:
  /// `text` is as long as `place`, and differs only where it has blanks.
  Fragment(Span place, std::string_view text, std::string path, std::string_view before = {},
           std::string_view after = {});

  [[nodiscard]] const Source& source() const { return source_; }

  /// What lies outside the piece lands at its nearer end.
  [[nodiscard]] Span back(const Span& span) const;

  /// Runs `work`, and reports its errors at their real places. False if it had any.
  bool try_parsing(Diagnostics& diagnostics, const std::function<void(Diagnostics&)>& work) const;

 private:
  Span place_;
  std::uint32_t start_;
  Source source_;
};

}  // namespace pleach::internal

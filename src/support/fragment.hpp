// A piece of a user's text that is parsed as if it were a file of its own: a test in a comment, or a line at a prompt.
// The spans that the parser produces are then translated back to the original file.
#pragma once

#include "support/diagnostic.hpp"

namespace pleach::internal {

class Fragment {
 public:
  /// `place` is where the piece lies in the original file. `text` is the piece, in which some characters may have been
  /// replaced by spaces. The parser will see `before + text + after`, as a file called `path`.
  Fragment(Span place, std::string_view text, std::string path, std::string_view before = {},
           std::string_view after = {});

  [[nodiscard]] const Source& source() const { return source_; }

  /// Translates a span of source() to the original file. A position in the text that the constructor added before or
  /// after the piece becomes the nearer end of the piece.
  [[nodiscard]] Span original_span(const Span& span) const;

  /// Runs `work`, which parses source(), and passes its errors to `diagnostics` with their positions in the original
  /// file. Returns false if there were any.
  bool try_parsing(Diagnostics& diagnostics, const std::function<void(Diagnostics&)>& work) const;

 private:
  Span place_;
  std::uint32_t start_;
  Source source_;
};

}  // namespace pleach::internal

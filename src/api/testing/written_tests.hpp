// Tests stand in comments, so a file with tests is still plain Stratego, REC, Tram or ARI:
//
//   // test: <parse> [Sym("+"), 1, 2]
//   //   => Add(Num(1), Num(2))
//
// The next line of the comment goes on with the test if two blanks follow its mark. In a block whose lines have no
// marks, it does if it is indented further than `test:`.
#pragma once

#include "api/testing/comments.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal::testing {

struct WrittenTest {
  Span place;
  std::string text;  // As long as `place`, with blanks for the marks of comments.

  /// On one line.
  [[nodiscard]] std::string title() const;

  /// The bytes from `start` on, without the blanks round them.
  [[nodiscard]] WrittenTest part(std::size_t start, std::size_t length = std::string::npos) const;
};

/// Warns of each other line of these comments that looks like a test.
[[nodiscard]] std::vector<WrittenTest> find_tests(const Source& source, const std::vector<CommentLine>& comments,
                                                  Diagnostics& diagnostics);

}  // namespace pleach::internal::testing

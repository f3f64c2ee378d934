// Tests stand in comments, so a file with tests is still plain Stratego, REC, Tram or ARI:
//
//   // test: <parse> [Sym("+"), 1, 2]
//   //   => Add(Num(1), Num(2))
//
// A test continues on the next line of the comment if that has two blanks after its comment mark. In a block comment
// whose lines have no marks, it continues on a line that is indented further than `test:`.
#pragma once

#include "support/comments.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal::testing {

struct WrittenTest {
  Span place;
  std::string text;  // The text at `place`, with its comment marks replaced by blanks.

  /// The text, joined into one line.
  [[nodiscard]] std::string title() const;

  /// A substring, trimmed of white space, with its place in the file.
  [[nodiscard]] WrittenTest part(std::size_t start, std::size_t length = std::string::npos) const;
};

/// Returns the tests in these comments. Warns of any other line that looks like a test.
[[nodiscard]] std::vector<WrittenTest> find_tests(const Source& source, const std::vector<CommentLine>& comments,
                                                  Diagnostics& diagnostics);

}  // namespace pleach::internal::testing

// The text of what the rules have made of a file.
//
//   result -> sites -> tidy -> brackets -> printer -> punctuation -> read again -> compare
//               ^------------------------- the sites to leave ---------------------'
//
// Invariant: the text, read again, is the result, but for the sites that are reported as left.
#pragma once

#include "codemod/check/blame.hpp"
#include "codemod/syntax/parser.hpp"
#include "codemod/terms/document.hpp"
#include "runtime/stack.hpp"

namespace pleach::internal::codemod {

struct Printed {
  std::string text;
  std::vector<Edit> edits;  // None if it is the file's own text.
  std::vector<LeftSite> left = {};
};

/// Printing recurses over terms, on a stack of its own. One serves a whole thread.
struct PrintingStack {
  Budget budget{std::size_t{1} << 30};
  Stack stack{budget};
};

/// `parse` is that of the document. Throws Error if the term is no file.
[[nodiscard]] Printed print_file(Word term, Document& document, const Parse& parse, PrintingStack& stack);

/// The text of a node, of a sequence, or of a string or a number. Throws Error if the term is no code.
[[nodiscard]] std::string text_of(Word term, Document& document, PrintingStack& stack);

}  // namespace pleach::internal::codemod

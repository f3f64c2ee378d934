// Prints the result of the rules, and checks the text by parsing it again.
//
//   result -> sites -> normalize -> brackets -> printer -> punctuation -> parse again -> compare
//               ^------------------- the sites to leave unchanged -------------------------'
//
// Invariant: the text parses as the result, apart from the sites that are reported as left unchanged.
#pragma once

#include "codemod/check/bisect.hpp"
#include "codemod/syntax/parser.hpp"
#include "codemod/terms/document.hpp"
#include "platform/stack.hpp"

namespace pleach::internal::codemod {

struct Printed {
  std::string text;
  std::vector<Edit> edits;  // Empty if the file is unchanged.
  std::vector<LeftSite> left = {};
};

/// The stack on which printing recurses over terms. Each thread needs one.
struct PrintingStack {
  Budget budget{std::size_t{1} << 30};
  Stack stack{budget};
};

/// Prints a whole file. `parse` must be the parse of the document. Throws Error if the term cannot be a file.
[[nodiscard]] Printed print_file(Word term, Document& document, const Parse& parse, PrintingStack& stack);

/// Returns the text of a node, a sequence, a string or a number, without checking it. Throws Error if the term is not
/// code.
[[nodiscard]] std::string text_of(Word term, Document& document, PrintingStack& stack);

}  // namespace pleach::internal::codemod

// The text of what the rules have made, once parsing it again has shown where it needs parentheses.
#pragma once

#include "code/syntax/parser.hpp"
#include "code/terms/document.hpp"
#include "runtime/stack.hpp"

namespace pleach::code {

/// A place that the rules changed and that stays as it was, because rewriting it would give wrong code.
struct LeftSite {
  Range range;  // In the original file.
  std::string cause;
};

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

/// `parse` is that of the document. Throws Error if the term is no code, or its text has syntax errors that are new.
[[nodiscard]] Printed print_file(Word term, const Document& document, const Parse& parse, PrintingStack& stack);

/// The text of a node, of a sequence, or of a string or a number. Throws Error if the term is no code.
[[nodiscard]] std::string text_of(Word term, const Document& document, PrintingStack& stack);

}  // namespace pleach::code

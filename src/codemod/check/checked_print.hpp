// Prints the result of the rules, and checks the text by parsing it again.
//
//   result -> sites -> renames -> normalize -> brackets -> printer -> punctuation -> parse again -> compare
//               ^------------------------- the sites to leave unchanged -------------------------------'
//
// Invariant: the text parses as the result, apart from the sites that are reported as left unchanged.
#pragma once

#include "codemod/check/bisect.hpp"
#include "codemod/print/printer.hpp"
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

struct PrintOptions {
  /// If set, a site for which it returns false keeps its old code, and is not reported.
  std::function<bool(const Site&)> wants = {};

  /// If set, it may change the checked text further. It gets that text's tree, and where each term was printed.
  std::function<void(Printed&, const Tree&, std::span<const Placement>)> finish = {};
};

/// Prints a whole file, with the document's renames. `parse` must be the parse of the document. Throws Error if the
/// term cannot be a file.
[[nodiscard]] Printed print_file(Word term, Document& document, const Parse& parse, PrintingStack& stack,
                                 const PrintOptions& options = {});

/// Returns the text of a node, a sequence, a string or a number, without checking it. Throws Error if the term is not
/// code. `changes` are renames to apply.
[[nodiscard]] std::string text_of(Word term, Document& document, PrintingStack& stack,
                                  std::span<const Renames::Change> changes = {});

}  // namespace pleach::internal::codemod

// Prints terms, and formats text, by the templates of a grammar.
//
// The result is parsed again, and must give the same term. If it does not, it is printed once more with more spaces and
// brackets, and if that does not help either, that is an error.
#pragma once

#include "sdf/print/brackets.hpp"
#include "sdf/print/token_writer.hpp"
#include "sdf/print/unparse.hpp"

namespace pleach::internal::sdf {

/// Returns the text of `source` as the templates lay it out, with its comments and its kind of line breaks, and with
/// only the brackets that are needed. Throws Error.
[[nodiscard]] std::string format_text(Parser& parser, const Source& source, const std::vector<ProductionId>& starts,
                                      const Limits& limits);

/// Returns the text of a term of one of `starts` or, if that is empty, of any sort. Throws Error. If the view allows
/// any text, it is no error that the text does not read back.
[[nodiscard]] std::string print_term(TermView view, Parser& parser, UnparseTables& tables,
                                     const std::vector<ProductionId>& starts, const Limits& limits, bool ends_line);

/// The start production that print_term() would use. Throws Error if there is none.
[[nodiscard]] ProductionId start_for(Unparser& unparser, const Grammar& grammar,
                                     const std::vector<ProductionId>& starts);

/// Returns why `text` does not parse to the term of `tree`, by the start production of that, or nothing if it does.
[[nodiscard]] std::optional<std::string> misreading_of(const std::string& text, const Tree& tree, Parser& parser,
                                                       const Limits& limits);

}  // namespace pleach::internal::sdf

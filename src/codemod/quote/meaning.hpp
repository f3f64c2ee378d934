// What the names in a term stand for. A name of the file means what it did where it was read, wherever it has moved
// since. A name that a quotation built means what the module's `using`s say, or else what it would mean at the place of
// the code that it replaced.
#pragma once

#include "codemod/quote/quotation.hpp"
#include "codemod/terms/document.hpp"

namespace pleach::internal::codemod {

/// Returns the node of the file that a term is or stands in place of, or no_node.
[[nodiscard]] NodeId file_node_of(Word term, const Document& document);

/// Returns nothing for a term that is no variable's name, such as a member or a label.
[[nodiscard]] std::optional<Occurrence> occurrence_of(Word term, const Document& document);

/// Returns the name that a quotation built as this term, or null. For a Java call it is the name that is called.
[[nodiscard]] const QuotedName* quoted_name_of(Word term, const Document& document);

/// Whether a chain, or the one that a Java call calls, is a reference to `path`.
[[nodiscard]] bool denotes(Word term, const Path& path, const Document& document);

/// Returns the full name of a chain that starts with an imported name.
[[nodiscard]] std::optional<Path> qualified_name(Word term, const Document& document);

}  // namespace pleach::internal::codemod

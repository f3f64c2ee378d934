// ATerm text: `Add(Var("x"){Typed()},[1,2.5],(a,b))`.
#pragma once

#include <optional>
#include <string>

#include "formats/output.hpp"
#include "support/source_file.hpp"
#include "term/term.hpp"

namespace pleach::internal {

/// The one term that `source` holds. Adds the symbols that it lacks to `symbols`. Throws Error.
/// The origin of an annotated term ends before its annotations.
[[nodiscard]] Term read_aterm(const Source& source, Heap& heap, SymbolTable& symbols, bool with_origins = false);

/// The term at `offset` in a text that holds several, which it moves past. Nothing at the end of the text.
[[nodiscard]] std::optional<Term> read_next_aterm(const Source& source, std::size_t& offset, Heap& heap,
                                                  SymbolTable& symbols);

/// On one line, with no spaces and no newline, constants as `C()`.
void write_aterm(Word term, const SymbolTable& symbols, Output& output);

/// The same text, for a message: parts give way to `...` so that it takes about `width` characters.
[[nodiscard]] std::string shortened_aterm(Word term, const SymbolTable& symbols, std::size_t width);

/// With its quotes and escapes.
[[nodiscard]] std::string quoted_string(std::string_view bytes);

/// Undoes quoted_string(). Nothing if `text` is not one whole string.
[[nodiscard]] std::optional<std::string> unquoted_string(std::string_view text);

/// The shortest text that reads back as this real, and not as an integer.
[[nodiscard]] std::string real_text(double value);

}  // namespace pleach::internal

// ATerm text: `Add(Var("x"){Typed()},[1,2.5],(a,b))`.
#pragma once

#include <optional>
#include <string>

#include "formats/output.hpp"
#include "support/source_file.hpp"
#include "term/term.hpp"

namespace pleach::internal {

/// Reads the single term that `source` holds, and adds any new symbols to `symbols`. Throws Error. The origin of an
/// annotated term does not include its annotations.
[[nodiscard]] Term read_aterm(const Source& source, Heap& heap, SymbolTable& symbols, bool with_origins = false);

/// Reads the term at `offset` in a text that holds several, and moves `offset` past it. Returns nothing at the end of
/// the text.
[[nodiscard]] std::optional<Term> read_next_aterm(const Source& source, std::size_t& offset, Heap& heap,
                                                  SymbolTable& symbols);

/// Writes the term on one line, with no spaces and no final newline. Constants are written as `C()`.
void write_aterm(Word term, const SymbolTable& symbols, Output& output);

constexpr std::size_t pretty_width = 100;

/// Writes the term indented, in lines of at most `pretty_width` columns, with no final newline.
void write_pretty(Word term, const SymbolTable& symbols, Output& output);

/// Returns the term's text for a message, with parts replaced by `...` so that it takes about `width` characters.
[[nodiscard]] std::string shortened_aterm(Word term, const SymbolTable& symbols, std::size_t width);

/// Returns the bytes as a string literal, with quotes and escapes.
[[nodiscard]] std::string quoted_string(std::string_view bytes);

/// The inverse of quoted_string(). Returns nothing unless `text` is exactly one string literal.
[[nodiscard]] std::optional<std::string> unquoted_string(std::string_view text);

/// The shortest text that reads back as this real, and not as an integer.
[[nodiscard]] std::string real_text(double value);

}  // namespace pleach::internal

// The formats that `--from` and `--to` name.
#pragma once

#include <array>
#include <pleach/engine/api.hpp>

#include "formats/output.hpp"
#include "support/source_file.hpp"
#include "term/term.hpp"

namespace pleach::internal {

using api::Format;

/// The names that users give, in the order of Format.
constexpr std::array<std::string_view, 8> format_names = {"aterm", "json", "pretty", "sexpr",
                                                          "dot",   "svg",  "source", "text"};

/// Returns the format that the file's extension stands for. The default is ATerm text.
[[nodiscard]] Format format_of(std::string_view path);

/// Whether read_term() gives terms origins. With `by_format`, only s-expressions get them. JSON never does.
enum class WithOrigins : std::uint8_t { by_format, yes, no };

/// Reads a term, and adds any new symbols to `symbols`. `pretty` is read as ATerm text. Throws Error, also for `dot`
/// and `svg`, which cannot be read, and for `source`, which needs a grammar.
[[nodiscard]] Term read_term(Format format, const Source& source, Heap& heap, SymbolTable& symbols,
                             WithOrigins origins = WithOrigins::by_format);

/// Writes the term and a newline, without flushing. If a drawing would be too large, throws Error before writing
/// anything.
void write_term(Format format, Word term, const SymbolTable& symbols, Output& output);

}  // namespace pleach::internal

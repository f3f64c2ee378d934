// The formats that `--from` and `--to` name.
#pragma once

#include <array>
#include <pleach/engine/api.hpp>

#include "formats/output.hpp"
#include "support/source_file.hpp"
#include "term/term.hpp"

namespace pleach::internal {

using api::Format;

constexpr std::array<std::string_view, 6> format_names = {"aterm", "json", "pretty", "sexpr", "dot", "svg"};

/// What the extension of a file stands for, and else ATerm text.
[[nodiscard]] Format format_of(std::string_view path);

/// Whether the terms that are read carry origins. By format, those of s-expressions do. Those of JSON never do.
enum class WithOrigins : std::uint8_t { by_format, yes, no };

/// `pretty` is ATerm text too, and drawings are refused. Adds the symbols that it lacks to `symbols`. Throws Error.
[[nodiscard]] Term read_term(Format format, const Source& source, Heap& heap, SymbolTable& symbols,
                             WithOrigins origins = WithOrigins::by_format);

/// Ends with a newline, and does not flush. Throws Error, having written nothing, if a drawing would be too large.
void write_term(Format format, Word term, const SymbolTable& symbols, Output& output);

}  // namespace pleach::internal

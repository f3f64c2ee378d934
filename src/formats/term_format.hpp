// The formats that `--from` and `--to` name.
#pragma once

#include <array>
#include <pleach/engine/api.hpp>

#include "formats/output.hpp"
#include "source/source_file.hpp"
#include "term/term.hpp"

namespace pleach {

using api::Format;

constexpr std::array<std::string_view, 3> format_names = {"aterm", "json", "pretty"};

/// JSON for a name that ends in `.json`, and else ATerm text.
[[nodiscard]] Format format_of(std::string_view path);

/// `pretty` is ATerm text too. Adds the symbols that it lacks to `symbols`. Throws Error.
[[nodiscard]] Term read_term(Format format, const Source& source, Heap& heap, SymbolTable& symbols);

/// Ends with a newline, and does not flush.
void write_term(Format format, Word term, const SymbolTable& symbols, Output& output);

}  // namespace pleach

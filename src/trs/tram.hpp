// Loads Tram files. Rules are `left = right;` or `left = right if a = b, c <> d;`, and nothing is declared.
//
// Programs and terms are interchangeable. A file that should hold a program may hold the term that encodes it
// (program_term.hpp), and a file of rules that is read as a term yields that encoding.
#pragma once

#include "trs/spec.hpp"
#include "trs/syntax.hpp"

namespace pleach::internal::trs {

/// Parses a program, and resumes at the next rule after a syntax error. Throws Error if the file is empty, or if it
/// holds a term that encodes no program.
[[nodiscard]] std::vector<SyntaxRule> parse_tram_rules(const Source& source, Recovery& recovery);

/// Loads the rules of the files `segments`, in order, as one program. `unbound` is the severity of using a variable
/// that the left side does not bind.
[[nodiscard]] Spec load_tram(const std::vector<Source>& segments, Severity unbound, Diagnostics& diagnostics);

/// Appends the terms in `source`, of which there must be at least one, to `list`. If `kept` is given, %n in the source
/// stands for term number n of `kept`, counted from 1. Those terms must use the symbol table of `list`.
void read_tram_terms(const Source& source, const std::vector<FlatTerm>* kept, TermList& list, Diagnostics& diagnostics);

/// Returns the term that encodes the program in the files `segments`, which load_tram() must already have accepted.
[[nodiscard]] FlatTerm tram_program_term(const std::vector<Source>& segments, SymbolTable& symbols,
                                         Diagnostics& diagnostics);

/// Returns the term that encodes a string: str('a',str('b',eos)) for "ab".
[[nodiscard]] FlatTerm text_term(std::string_view bytes, SymbolTable& symbols);

}  // namespace pleach::internal::trs

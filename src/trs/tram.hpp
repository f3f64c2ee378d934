// Tram: rules `left = right;`, or `left = right if a = b, c <> d;`, with nothing declared.
//
// Wherever a program is wanted, its term (program_term.hpp) will do; and wherever a term is, a program.
#pragma once

#include "trs/spec.hpp"

namespace pleach::internal::trs {

/// Joins the rules of `segments` in order. `unbound` is how a variable that no left side binds is reported.
[[nodiscard]] Spec load_tram(const std::vector<Source>& segments, Severity unbound, Diagnostics& diagnostics);

/// Adds at least one term to `list`. With `kept` terms, which use the list's symbols, %n stands for the nth.
void read_tram_terms(const Source& source, const std::vector<FlatTerm>* kept, TermList& list, Diagnostics& diagnostics);

/// The term of the program that `segments` make up, which load_tram has accepted.
[[nodiscard]] FlatTerm tram_program_term(const std::vector<Source>& segments, SymbolTable& symbols,
                                         Diagnostics& diagnostics);

/// str('a',str('b',eos)) for "ab".
[[nodiscard]] FlatTerm text_term(std::string_view bytes, SymbolTable& symbols);

}  // namespace pleach::internal::trs

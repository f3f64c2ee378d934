// S-expressions as Racket reads them: `{with {x 1} (+ x 2.5)}`. A text is the list of its forms.
//
//   (a 1 "s")   #t  #f           [Sym("a"),1,"s"]   True()  False()
//   'x          (a b . c)        [Sym("quote"),Sym("x")]   Dotted([Sym("a"),Sym("b")],Sym("c"))
//   #(1)        #\a   #:key      Vector([1])   Char("a")   Keyword("key")
//
// Invariant: a term that came from the reader is written as text that reads back as an equal term. Any other
// application, such as `F(1)`, is written as the list `(F 1)`, and reads back as a list.
#pragma once

#include "formats/output.hpp"
#include "support/source_file.hpp"
#include "term/term.hpp"

namespace pleach::internal {

/// Returns the list of the forms in `source`, and adds any new symbols to `symbols`. Throws Error.
[[nodiscard]] Term read_sexpr(const Source& source, Heap& heap, SymbolTable& symbols, bool with_origins);

/// Writes each element of a list as a form on its own line, and any other term as one form. Writes no final newline.
void write_sexpr(Word term, const SymbolTable& symbols, Output& output);

}  // namespace pleach::internal

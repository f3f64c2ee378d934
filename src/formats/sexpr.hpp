// S-expressions as Racket reads them: `{with {x 1} (+ x 2.5)}`. A text is the list of its forms.
//
//   (a 1 "s")   #t  #f           [Sym("a"),1,"s"]   True()  False()
//   'x          (a b . c)        [Sym("quote"),Sym("x")]   Dotted([Sym("a"),Sym("b")],Sym("c"))
//   #(1)        #\a   #:key      Vector([1])   Char("a")   Keyword("key")
//
// Invariant: a term that was read is written as text that reads as an equal term. Any other application is written
// as the list of its name and arguments, which is how it then reads.
#pragma once

#include "formats/output.hpp"
#include "support/source_file.hpp"
#include "term/term.hpp"

namespace pleach::internal {

/// Adds the symbols that it lacks to `symbols`. Throws Error.
[[nodiscard]] Term read_sexpr(const Source& source, Heap& heap, SymbolTable& symbols, bool with_origins);

/// A list as its forms, one a line, and any other term as one form. With no final newline.
void write_sexpr(Word term, const SymbolTable& symbols, Output& output);

}  // namespace pleach::internal

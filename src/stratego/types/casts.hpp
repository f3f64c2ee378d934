// Puts the checks that the type checker asks for into a program, and takes the other types out.
#pragma once

#include "stratego/types/findings.hpp"

namespace pleach::internal::stratego::types {

struct Cast {
  RunTimeCheck::Place place;
  Node check;  // A `cast`, as the resolver takes it.
};

using Casts = std::multimap<const Node*, Cast>;

/// Adds the cast for `check`, unless no term could fail it.
void add_cast(const RunTimeCheck& check, Casts& casts);

/// The keys of `casts` are nodes of `modules`. A cast before a definition checks the input of all its clauses.
void insert_casts(const Casts& casts, std::span<syntax::Module> modules);

}  // namespace pleach::internal::stratego::types

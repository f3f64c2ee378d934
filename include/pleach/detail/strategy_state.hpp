// The part of the machine (see prelude.hpp) that only Stratego code uses.
#pragma once

#include "word.hpp"

namespace pleach::detail {

struct Machine;

/// The stack trace of the latest failure: the sites that it has propagated through, and the term on which it began.
struct Trace {
  static constexpr Word capacity = 128;

  Word term;
  Word depth;
  Half sites[capacity];  // The first half holds the innermost sites. The second is a ring buffer of the outermost.
};

struct StrategyState {
  Word (*unshared_copy)(Machine&, Word node);  // Consumes the node.
  Word (*run_primitive)(Machine&, Half index, const Word* arguments);
  void (*abort)(Machine&, Half site, Word term);
  void* host;        // The runtime's own state, for run_primitive and abort.
  bool is_aborting;  // The current failure is that of a `with`, so no choice may catch it.
  Trace trace;
};

}  // namespace pleach::detail

// Options for reading and checking a grammar.
#pragma once

#include <string>
#include <vector>

namespace pleach::internal::ag {

/// The language of the right-hand sides. It decides where a string, a comment or a `@` reference ends.
enum class Host { cpp, haskell };

struct Options {
  Host host = Host::cpp;
  bool haskell_syntax = false;  // Keywords in lower case, and `::` before a type.
  bool self = false;            // Gives every nonterminal the attribute `self : SELF`.
  bool check_cycles = true;
  std::vector<std::string> include_folders;
};

}  // namespace pleach::internal::ag

// Stratego 2's gradual types. docs/types.md has what users see, and checker.hpp how it is found.
#pragma once

#include "stratego/types/casts.hpp"

namespace pleach::internal::stratego::types {

/// Whether a program has anything that could cause an error about types, or a check at run time.
[[nodiscard]] bool needs_checking(const Modules& modules);

/// A place in a file, as its source and an offset.
using FileOffset = std::pair<const SourceFile*, std::uint32_t>;

struct Request {
  bool warns = false;
  bool describes = false;
  std::vector<std::string> entries = {};  // The strategies that get their input from outside the program.
};

struct Verdict {
  std::vector<Diagnostic> diagnostics;
  Casts casts;
  /// The type of each occurrence of a variable, and the inferred type of each untyped definition, by the place of its
  /// name.
  std::map<FileOffset, std::string> descriptions;
};

[[nodiscard]] Verdict check(names::Names& names, const Request& request);

}  // namespace pleach::internal::stratego::types

// The sorts that a Stratego program declares, and whether a term has one.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "term/term.hpp"

namespace pleach::internal {

/// A sort such as `List(Exp)`. A tuple sort has an empty name, and `?` stands for any sort. In a constructor's result
/// sort, a name in lower case is a sort variable, like `a` in `List(a)`.
struct Sort {
  std::string name;
  std::vector<Sort> arguments = {};

  [[nodiscard]] std::string text() const;
};

struct Signature {
  struct Constructor {
    std::string name;  // Empty for an injection, such as `: Var -> Exp`.
    std::vector<Sort> arguments;
    Sort result;
  };

  std::vector<Constructor> constructors;

  /// Whether the sort is built in, or is the result sort of some constructor.
  [[nodiscard]] bool knows(const Sort& sort) const;
};

struct SortMismatch {
  std::vector<std::uint32_t> path;  // From the root to the subterm, as child indexes from 0, also within lists.
  Sort wanted;
};

/// Returns the deepest subterm that keeps `term` from having this sort, or nothing if it has the sort. A sort that the
/// signature does not know fits any term.
[[nodiscard]] std::optional<SortMismatch> find_sort_mismatch(Word term, const Sort& sort, const Signature& signature,
                                                             const SymbolTable& symbols);

}  // namespace pleach::internal

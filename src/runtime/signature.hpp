// The sorts that a Stratego program declares, and whether a term has one.
#pragma once

#include <memory>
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
                                                             SymbolTable& symbols, Heap& heap);

class SortChecker;

/// Tests many terms that have subterms in common. It remembers its verdicts on large terms, so a recursion that tests
/// its argument at every level takes linear time.
class SortTester {
 public:
  using SortId = std::uint32_t;

  SortTester(const Signature& signature, SymbolTable& symbols, Heap& heap);
  ~SortTester();

  [[nodiscard]] SortId add(const Sort& sort);
  [[nodiscard]] bool fits(Word term, SortId sort);

  /// Whether `term` has a constructor that belongs to this sort and to no other, whatever its arguments are.
  [[nodiscard]] bool is_meant_as(Word term, SortId sort);

 private:
  std::unique_ptr<SortChecker> checker_;
};

}  // namespace pleach::internal

// The state of match compilation: which rules may still apply, and what each has left to test.
#pragma once

#include <vector>

#include "ir/ir.hpp"
#include "ir/rules.hpp"

namespace pleach::internal::ir {

/// One rule, partly matched: the tests that it has left, and the variables that it has bound so far.
struct Row {
  struct Test {
    Var subject;
    const FlatNode* pattern;  // The subpattern that `subject` must match. Never a variable.
  };
  struct Binding {
    std::uint32_t variable;
    Operand value;
  };

  RuleId rule;
  std::vector<Test> tests = {};
  std::vector<Binding> bindings = {};  // A repeated variable has several values, which must be equal.

  /// Adds a test of `subject` against `pattern`, or a binding if the pattern is a variable.
  void expect(Var subject, const FlatNode* pattern);

  /// Calls expect() on each argument of `pattern`. Their subjects are consecutive variables, starting at `first`.
  void expect_arguments(Var first, const FlatNode* pattern);
};

[[nodiscard]] Shape shape_of(const FlatNode& pattern, const SymbolTable& symbols);

/// Returns the number of arguments that a term of this shape has.
[[nodiscard]] std::uint32_t arity_of(Shape shape, const SymbolTable& symbols);

/// Returns the variable to test next: among those that the first row tests, the one that the longest run of rows from
/// the top tests.
[[nodiscard]] Var choose_subject(const std::vector<Row>& rows);

/// The rows that can still match if the tested variable has `shape`. That term's arguments are in consecutive
/// variables, starting at `first_part`.
struct Branch {
  Shape shape;
  Var first_part;
  std::vector<Row> rows;
};

struct Split {
  std::vector<Branch> branches;
  std::vector<Row> otherwise;
};

/// Partitions `rows` by the shape that they expect of `subject`, keeping their order. A row that does not test it lands
/// in every branch. Each row placed costs one unit of `budget`; if that runs out, the result is incomplete.
[[nodiscard]] Split split_rows(const std::vector<Row>& rows, Var subject, const SymbolTable& symbols,
                               Function& function, std::ptrdiff_t& budget);

}  // namespace pleach::internal::ir

// The state of matching: which rules may still apply, and what each has left to test.
#pragma once

#include <vector>

#include "ir/ir.hpp"
#include "ir/rules.hpp"

namespace pleach::internal::ir {

/// One rule, partly matched.
struct Row {
  struct Test {
    Var subject;
    const FlatNode* pattern;  // No variable.
  };
  struct Binding {
    std::uint32_t variable;
    Operand value;
  };

  RuleId rule;
  std::vector<Test> tests = {};
  std::vector<Binding> bindings = {};  // A repeated variable has several, which must be equal.

  void expect(Var subject, const FlatNode* pattern);

  /// Expects the arguments of `pattern` in the variables from `first` on.
  void expect_arguments(Var first, const FlatNode* pattern);
};

[[nodiscard]] Shape shape_of(const FlatNode& pattern, const SymbolTable& symbols);

/// The number of parts that a term of this shape has.
[[nodiscard]] std::uint32_t arity_of(Shape shape, const SymbolTable& symbols);

/// Of the subjects that the first row tests, the one that the most rows after it test too.
[[nodiscard]] Var choose_subject(const std::vector<Row>& rows);

/// The rows that remain when a subject has a certain shape. Its parts are the variables from `first_part` on.
struct Branch {
  Shape shape;
  Var first_part;
  std::vector<Row> rows;
};

struct Split {
  std::vector<Branch> branches;
  std::vector<Row> otherwise;
};

/// Sorts `rows` by what they expect of `subject`, keeping their order. A row that expects nothing lands
/// in every branch. Each row placed is taken off `allowance`; when that runs out the result is incomplete.
[[nodiscard]] Split split_rows(const std::vector<Row>& rows, Var subject, const SymbolTable& symbols,
                               Function& function, std::ptrdiff_t& allowance);

}  // namespace pleach::internal::ir

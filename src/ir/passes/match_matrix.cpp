#include "ir/passes/match_matrix.hpp"

#include <algorithm>
#include <map>

namespace pleach::internal::ir {
namespace {

const FlatNode* pattern_for(const Row& row, Var subject) {
  const auto test = std::ranges::find(row.tests, subject, &Row::Test::subject);
  return test == row.tests.end() ? nullptr : test->pattern;
}

Row without_test(Row row, Var subject) {
  std::erase_if(row.tests, [&](const Row::Test& test) { return test.subject == subject; });
  return row;
}

/// Matches the pattern s(...s(X)) against an immediate at compile time, and returns the binding of X if it fits.
std::optional<Row::Binding> match_successors(const FlatNode* pattern, Word word, const SymbolTable& symbols) {
  for (; pattern->kind != FlatNode::Kind::variable; ++pattern, word -= detail::counter_step) {
    const Shape shape = shape_of(*pattern, symbols);
    if (shape.kind != Shape::Kind::successor || !detail::is_counter(word, static_cast<FamilyId>(shape.value)) ||
        detail::count_of(word) == 0) {
      return std::nullopt;
    }
  }
  return Row::Binding{pattern->value, Operand::of_word(word)};
}

}  // namespace

void Row::expect(Var subject, const FlatNode* pattern) {
  if (pattern->kind == FlatNode::Kind::variable) {
    bindings.push_back({pattern->value, Operand::of_var(subject)});
  } else {
    tests.push_back({subject, pattern});
  }
}

void Row::expect_arguments(Var first, const FlatNode* pattern) {
  for (const FlatNode* argument = pattern + 1; argument != pattern + pattern->size; argument += argument->size) {
    expect(std::exchange(first, after(first)), argument);
  }
}

Shape shape_of(const FlatNode& pattern, const SymbolTable& symbols) {
  if (arity_of(pattern, symbols) == 0) return {Shape::Kind::word, immediate_of(pattern, symbols)};
  if (const auto family = symbols[pattern.value].family) return {Shape::Kind::successor, *family};
  return {Shape::Kind::node, pattern.value};
}

std::uint32_t arity_of(Shape shape, const SymbolTable& symbols) {
  if (shape.kind == Shape::Kind::node) return symbols[static_cast<SymbolId>(shape.value)].arity;
  return shape.kind == Shape::Kind::successor ? 1 : 0;
}

Var choose_subject(const std::vector<Row>& rows) {
  constexpr std::size_t lookahead = 32;
  const std::vector<Row::Test>& tests = rows[0].tests;
  Var best = tests[0].subject;
  std::size_t best_run = 1;
  for (std::size_t i = 0; i < std::min(tests.size(), lookahead); ++i) {
    std::size_t run = 1;
    while (run < std::min(rows.size(), lookahead) && pattern_for(rows[run], tests[i].subject) != nullptr) ++run;
    if (run > best_run) std::tie(best, best_run) = std::pair(tests[i].subject, run);
  }
  return best;
}

Split split_rows(const std::vector<Row>& rows, Var subject, const SymbolTable& symbols, Function& function,
                 std::ptrdiff_t& budget) {
  Split split;
  std::map<std::pair<Shape::Kind, Word>, std::size_t> branch_of;
  for (const Row& row : rows) {
    const FlatNode* pattern = pattern_for(row, subject);
    if (pattern == nullptr) continue;
    const Shape shape = shape_of(*pattern, symbols);
    if (!branch_of.try_emplace({shape.kind, shape.value}, split.branches.size()).second) continue;
    split.branches.push_back({shape, Var{function.var_count}, {}});
    function.var_count += arity_of(shape, symbols);
  }

  const auto place = [&](std::vector<Row>& into, const Row& row) -> Row& {
    --budget;
    return into.emplace_back(without_test(row, subject));
  };
  for (auto row = rows.begin(); row != rows.end() && budget >= 0; ++row) {
    const FlatNode* pattern = pattern_for(*row, subject);
    if (pattern == nullptr) {
      for (Branch& branch : split.branches) place(branch.rows, *row);
      place(split.otherwise, *row);
      continue;
    }
    const Shape shape = shape_of(*pattern, symbols);
    Branch& own = split.branches[branch_of[{shape.kind, shape.value}]];
    place(own.rows, *row).expect_arguments(own.first_part, pattern);
    if (shape.kind != Shape::Kind::successor) continue;
    for (Branch& branch : split.branches) {
      if (branch.shape.kind != Shape::Kind::word) continue;
      if (const auto binding = match_successors(pattern, branch.shape.value, symbols)) {
        place(branch.rows, *row).bindings.push_back(*binding);
      }
    }
  }
  return split;
}

}  // namespace pleach::internal::ir

// Folds constants, and removes unreachable branches and dead assignments.
#pragma once

#include <optional>

#include "analysis.hpp"
#include "syntax.hpp"

namespace imperative {

inline bool is_literal(const E& e, std::int64_t value) {
  const auto* literal = as<Literal>(e);
  return literal != nullptr && literal->value == value;
}

inline constexpr auto simplify = pleach::rule(
    [](const Binary& binary) -> std::optional<Literal> {
      const auto* left = as<Literal>(binary.left);
      const auto* right = as<Literal>(binary.right);
      if (left == nullptr || right == nullptr) return std::nullopt;
      if (binary.op == '<') return Literal{Type::boolean, left->value < right->value ? 1 : 0};
      const auto l = static_cast<std::uint64_t>(left->value);  // Unsigned, so that overflow wraps around.
      const auto r = static_cast<std::uint64_t>(right->value);
      return Literal{Type::integer, static_cast<std::int64_t>(binary.op == '+'   ? l + r
                                                              : binary.op == '-' ? l - r
                                                                                 : l * r)};
    },
    [](const Binary& binary) -> std::optional<E> {
      if (binary.op != '<' && is_literal(binary.right, binary.op == '*' ? 1 : 0)) return binary.left;
      return std::nullopt;
    },
    [](const If& branch) -> std::optional<S> {
      if (as<Literal>(branch.condition) == nullptr) return std::nullopt;
      return is_literal(branch.condition, 0) ? branch.otherwise : branch.then;
    },
    [](const While& loop) { return is_literal(loop.condition, 0) ? std::optional(Block{}) : std::nullopt; },
    [](Block block) -> std::optional<Block> {
      const auto is_empty = [](const S& s) { return as<Block>(s) != nullptr && as<Block>(s)->statements.empty(); };
      if (std::erase_if(block.statements, is_empty) == 0) return std::nullopt;
      return block;
    });

/// Removing one assignment may kill another, so this goes round, with new attributes for each new tree.
inline Program optimise(Program program, Lines& lines) {
  for (;;) {
    const Analysis analysis(program);
    const auto remove_dead = pleach::rule([&](const S& s) -> std::optional<Block> {
      const auto* assign = as<Assign>(s);
      if (assign == nullptr || analysis.live_out(s).contains(analysis.lookup(s, assign->name))) return std::nullopt;
      return Block{};
    });
    // Top-down, so that the rule sees the nodes that were analysed and not rebuilt ones.
    program = rewrite_tree(positioned(lines, pleach::alltd(remove_dead) >> pleach::innermost(simplify)), program);
    if (program.root() == analysis.program.root()) return program;
  }
}

}  // namespace imperative

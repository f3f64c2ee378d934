#include "sdf/grammar/priorities.hpp"

#include <map>
#include <span>

#include "support/graph.hpp"

namespace pleach::internal::sdf {
namespace {

constexpr std::uint32_t no_child = Production::no_child;

/// Calls `visit` with the children at one end of `production`, going inwards as far as those before are nullable.
template <typename Visit>
void for_end_children(const Grammar& grammar, const Production& production, bool is_left, const Visit& visit) {
  const auto count = static_cast<std::uint32_t>(production.children.size());
  for (std::uint32_t step = 0; step < count; ++step) {
    const std::uint32_t child = is_left ? step : count - 1 - step;
    if (!visit(child) || !grammar[production.children[child]].is_nullable) return;
  }
}

/// Groups the symbols that can start each other, or that can end each other.
Components recursion_groups(const Grammar& grammar, bool is_left) {
  Graph graph(grammar.symbols.size());
  for (const Production& production : grammar.productions) {
    for_end_children(grammar, production, is_left, [&](std::uint32_t child) {
      graph[index_of(production.result)].push_back(index_of(production.children[child]));
      return true;
    });
  }
  return Components(graph);
}

/// Adds `A > C` for each `A > B > C`. It has the arguments of `A > B`.
std::vector<Priority> transitive_closure(const std::vector<Priority>& priorities, std::size_t productions) {
  const auto chains = [](const Priority& each) {
    return each.is_transitive && each.associativity == Associativity::none;
  };
  IdVector<ProductionId, std::vector<ProductionId>> lower(productions);
  std::map<std::pair<ProductionId, std::vector<std::size_t>>, std::vector<ProductionId>> first_steps;
  std::vector<Priority> all;
  for (const Priority& each : priorities) {
    if (chains(each)) {
      lower[each.higher].push_back(each.lower);
      first_steps[{each.higher, each.arguments}].push_back(each.lower);
    } else {
      all.push_back(each);
    }
  }
  for (auto& [source, waiting] : first_steps) {
    std::vector<bool> is_reached(productions);
    while (!waiting.empty()) {
      const ProductionId next = waiting.back();
      waiting.pop_back();
      if (is_reached[index_of(next)]) continue;
      is_reached[index_of(next)] = true;
      all.push_back({.higher = source.first, .lower = next, .arguments = source.second});
      waiting.insert(waiting.end(), lower[next].begin(), lower[next].end());
    }
  }
  return all;
}

class Barrier {
 public:
  explicit Barrier(Grammar& grammar)
      : grammar_(grammar),
        left_groups_(recursion_groups(grammar, true)),
        right_groups_(recursion_groups(grammar, false)) {}

  void apply(const std::vector<Priority>& priorities) {
    for (const Priority& each : priorities) {
      if (each.arguments.empty()) bar_roots(each);
    }
    for (const Priority& each : priorities) {
      if (each.arguments.empty()) bar_edges(each);
    }
    // These come last, since an index bars only the root of its child.
    for (const Priority& each : priorities) {
      std::vector<Bars>& bars = grammar_.productions[each.higher].bars;
      for (const std::size_t argument : each.arguments) {
        if (argument < bars.size()) bars[argument].root.add(each.lower);
      }
    }
  }

 private:
  [[nodiscard]] bool are_mutually_recursive(const Production& one, const Production& other) const {
    return left_groups_.together(index_of(one.result), index_of(other.result)) ||
           right_groups_.together(index_of(one.result), index_of(other.result));
  }

  [[nodiscard]] bool bars_root(ProductionId parent, std::uint32_t child, ProductionId barred) const {
    return child != no_child && grammar_[parent].bars[child].root.contains(barred);
  }

  void bar_roots(const Priority& priority) {
    Production& higher = grammar_.productions[priority.higher];
    const Production& lower = grammar_[priority.lower];
    const auto bar = [&](std::uint32_t child) {
      if (child != no_child) higher.bars[child].root.add(priority.lower);
    };
    switch (priority.associativity) {
      case Associativity::non_nested: return higher.non_nested.add(priority.lower);
      case Associativity::non_assoc: higher.non_associative.add(priority.lower); [[fallthrough]];
      case Associativity::left: return bar(higher.right_recursive);
      case Associativity::right: return bar(higher.left_recursive);
      case Associativity::none: break;
    }
    if (!are_mutually_recursive(higher, lower)) return;
    const bool is_open_on_both_sides = lower.children.size() <= 1;
    if (lower.right_recursive != no_child || is_open_on_both_sides) bar(higher.left_recursive);
    if (lower.left_recursive != no_child || is_open_on_both_sides) bar(higher.right_recursive);
    for (const bool shares_start : {true, false}) {
      const std::uint32_t child =
          priority.higher == priority.lower ? no_child : dangling_child(higher, lower, shares_start);
      if (child == no_child) continue;
      bar(child);
      higher.bars[child].left_edge.add(priority.lower);
      higher.bars[child].right_edge.add(priority.lower);
    }
  }

  /// If one production is the other with more at its end (or, unless `shares_start`, at its start), as with `if` and
  /// `if ... else`, returns the child of `higher` where the shorter one is open.
  static std::uint32_t dangling_child(const Production& higher, const Production& lower, bool shares_start) {
    const std::size_t shared = std::min(higher.children.size(), lower.children.size());
    const auto part = [&](const Production& each) {
      return shares_start ? std::span(each.children).first(shared) : std::span(each.children).last(shared);
    };
    const auto innermost = [&](const Production& each) {
      return static_cast<std::uint32_t>(shares_start ? shared - 1 : each.children.size() - shared);
    };
    const auto is_open = [&](const Production& each) {
      return (shares_start ? each.right_recursive : each.left_recursive) == innermost(each);
    };
    const bool dangles =
        shared > 0 && std::ranges::equal(part(higher), part(lower)) && (is_open(higher) || is_open(lower));
    return dangles ? innermost(higher) : no_child;
  }

  void bar_edges(const Priority& priority) {
    Production& higher = grammar_.productions[priority.higher];
    const Production& lower = grammar_[priority.lower];
    const bool is_prefix = lower.left_recursive == no_child && lower.right_recursive != no_child;
    const bool is_postfix = lower.left_recursive != no_child && lower.right_recursive == no_child;
    const auto is_deep = [&](std::uint32_t child, bool is_unary, std::uint32_t operand) {
      if (!bars_root(priority.higher, child, priority.lower)) return false;
      // Under a child of another sort, the lower production can only be further down.
      if (higher.children[child] != lower.result) return true;
      return is_unary && !bars_root(priority.lower, operand, priority.higher);
    };
    if (is_deep(higher.left_recursive, is_prefix, lower.right_recursive))
      higher.bars[higher.left_recursive].right_edge.add(priority.lower);
    if (is_deep(higher.right_recursive, is_postfix, lower.left_recursive))
      higher.bars[higher.right_recursive].left_edge.add(priority.lower);
  }

  Grammar& grammar_;
  Components left_groups_;
  Components right_groups_;
};

}  // namespace

void find_recursion(Grammar& grammar) {
  for (const bool is_left : {true, false}) {
    const Components groups = recursion_groups(grammar, is_left);
    for (Production& production : grammar.productions) {
      for_end_children(grammar, production, is_left, [&](std::uint32_t child) {
        if (!groups.together(index_of(production.result), index_of(production.children[child]))) return true;
        (is_left ? production.left_recursive : production.right_recursive) = child;
        return false;
      });
    }
  }
}

void apply_priorities(const std::vector<Priority>& priorities, Grammar& grammar) {
  if (!priorities.empty()) Barrier(grammar).apply(transitive_closure(priorities, grammar.productions.size()));
}

void apply_longest_match(ProductionId production, Builder& builder) {
  Grammar& grammar = builder.grammar();
  const std::vector<SymbolId>& children = grammar[production].children;
  if (children.empty()) return;
  if (grammar[children.back()].is_list()) {
    grammar.productions[builder.next_element_of(children.back())].bars.front().right_edge.add(production);
  } else if (grammar[children.front()].is_list()) {
    grammar.productions[builder.next_element_of(children.front())].bars.back().left_edge.add(production);
  }
}

}  // namespace pleach::internal::sdf

#include "ir/analysis.hpp"

#include <algorithm>
#include <numeric>

namespace pleach::internal::ir {
namespace {

std::vector<std::pair<Var, Shape>> revealed_by(const Exit& exit, std::size_t edge) {
  std::vector<std::pair<Var, Shape>> facts;
  if (edge + 1 == exit.targets.size() && !exit.is_exhaustive()) return facts;
  if (exit.kind == Exit::Kind::select && !(exit.sees_through_boxes && exit.shapes[edge].is_immediate())) {
    facts.emplace_back(exit.arguments[0].var(), exit.shapes[edge]);
  }
  if (exit.kind == Exit::Kind::if_failed) {
    facts.emplace_back(exit.arguments[0].var(), Shape{Shape::Kind::word, detail::no_term});
  }
  if (exit.kind == Exit::Kind::if_equal && exit.arguments[0].is_var() != exit.arguments[1].is_var()) {
    const std::size_t tested = exit.arguments[0].is_var() ? 0 : 1;
    facts.emplace_back(exit.arguments[tested].var(), Shape{Shape::Kind::word, exit.arguments[1 - tested].word()});
  }
  for (std::size_t i = 0; i < exit.bounds.size(); ++i) {
    facts.emplace_back(exit.arguments[i].var(), Shape{Shape::Kind::counter, exit.bounds[i].family});
  }
  return facts;
}

}  // namespace

Flow::Flow(const Function& function) : entries_(function.blocks.size()) {
  for (BlockId from = 0; from < function.blocks.size(); ++from) {
    const Exit& exit = function.blocks[from].exit;
    for (std::size_t edge = 0; edge < exit.targets.size(); ++edge) {
      Entry& entry = entries_[exit.targets[edge]];
      if (entry.predecessors++ == 0) entry = {1, from, edge, revealed_by(exit, edge)};
      for (BlockId other = from; entry.dominator != other && entry.dominator != 0;) {
        BlockId& later = entry.dominator > other ? entry.dominator : other;
        later = dominator(later);
      }
    }
  }
  for (std::size_t block = entries_.size(); block-- > 1;)
    entries_[entries_[block].dominator].dominated += entries_[block].dominated;
  std::vector<std::uint32_t> numbered(entries_.size(), 1);
  for (BlockId block = 1; block < entries_.size(); ++block) {
    Entry& entry = entries_[block];
    entry.first = entries_[entry.dominator].first + numbered[entry.dominator];
    numbered[entry.dominator] += entry.dominated;
    for (const auto& [var, shape] : entry.revealed) tests_.push_back({var, entry.first, block, shape});
  }
  std::ranges::sort(tests_, {}, [](const Test& each) { return std::pair(each.var, each.first); });
  for (std::size_t i = 0; i < tests_.size(); ++i) tests_[i].outer = test_over(tests_[i].var, tests_[i].first, i);
}

std::optional<std::size_t> Flow::test_over(Var var, std::uint32_t place, std::size_t count) const {
  if (count == 0 || tests_[count - 1].var != var) return std::nullopt;
  std::optional<std::size_t> at = count - 1;
  while (at && place >= tests_[*at].first + entries_[tests_[*at].block].dominated) at = tests_[*at].outer;
  return at;
}

std::optional<Shape> Flow::shape(BlockId block, Var var) const {
  const std::uint32_t place = entries_[block].first;
  const auto end = std::ranges::upper_bound(tests_, std::pair(var, place), {},
                                            [](const Test& each) { return std::pair(each.var, each.first); });
  const std::optional<std::size_t> test = test_over(var, place, static_cast<std::size_t>(end - tests_.begin()));
  return test ? std::optional(tests_[*test].shape) : std::nullopt;
}

std::vector<std::vector<Var>> live_on_entry(const Function& function, std::size_t limit) {
  std::vector<std::vector<Var>> result(function.blocks.size());
  std::vector<bool> is_settled(function.var_count);
  for (std::size_t id = function.blocks.size(); id-- > 0;) {
    const Block& block = function.blocks[id];
    std::vector<Var> defined;
    for (const Instruction& instruction : block.instructions) {
      if (instruction.result) defined.push_back(*instruction.result);
    }
    if (block.exit.kind == Exit::Kind::leap) defined.push_back(block.exit.steps);
    for (const Var var : defined) is_settled[var] = true;

    std::vector<Var>& live = result[id];
    const auto read = [&](Var var) {
      if (!is_settled[var]) live.push_back(var);
      is_settled[var] = true;
    };
    for (const BlockId target : block.exit.targets) std::ranges::for_each(result[target], read);
    for_each_var(block.exit.arguments, read);
    for (const Instruction& instruction : block.instructions) for_each_var(instruction.arguments, read);
    if (live.size() > limit) return {};
    limit -= live.size();
    std::ranges::sort(live);
    for (const Var var : defined) is_settled[var] = false;
    for (const Var var : live) is_settled[var] = false;
  }
  return result;
}

std::vector<std::uint32_t> use_counts(const Function& function) {
  std::vector<std::uint32_t> counts(function.var_count);
  const auto count = [&](Var var) { ++counts[var]; };
  for (const Block& block : function.blocks) {
    for (const Instruction& instruction : block.instructions) for_each_var(instruction.arguments, count);
    for_each_var(block.exit.arguments, count);
  }
  return counts;
}

std::vector<const Instruction*> definitions(const Function& function) {
  std::vector<const Instruction*> result(function.var_count);
  for (const Block& block : function.blocks) {
    for (const Instruction& instruction : block.instructions) {
      if (instruction.result) result[*instruction.result] = &instruction;
    }
  }
  return result;
}

std::vector<Var> roots(const Function& function) {
  std::vector<Var> result(function.var_count);
  std::iota(result.begin(), result.end(), 0);
  for (const Block& block : function.blocks) {
    for (const Instruction& instruction : block.instructions) {
      if (instruction.is_projection()) result[*instruction.result] = result[instruction.arguments[0].var()];
    }
  }
  return result;
}

std::vector<bool> immediates(const Module& module, const Function& function) {
  const Program& program = *module.program;
  const auto is_word_by_sort = [&](const Instruction& instruction) {
    switch (instruction.op) {
      case Op::predecessor:
      case Op::successor: return true;
      case Op::field: return program.holds_word(instruction.id, instruction.amount);
      case Op::call: return module.functions[instruction.id].yields_word;
      case Op::recall: return function.yields_word;
      case Op::ground: {
        const FlatNode& root = program.grounds[instruction.id][0];
        return root.kind == FlatNode::Kind::numeral || program.layouts->sort_of(root.value).is_word();
      }
      default: return false;
    }
  };
  std::vector<bool> result = function.takes_word;
  result.resize(function.var_count);
  std::vector<bool> may_be_node(function.var_count);  // For parameters of blocks.
  for (const Block& block : function.blocks) {
    for (const Instruction& instruction : block.instructions) {
      if (!instruction.result) continue;
      result[*instruction.result] = instruction.yields_immediate();
      if (!module.relies_on_sorts()) continue;
      if (instruction.op == Op::parameter ? !may_be_node[*instruction.result] : is_word_by_sort(instruction))
        result[*instruction.result] = true;
    }
    if (block.exit.kind != Exit::Kind::go_to || block.exit.arguments.empty()) continue;
    const std::vector<Var> parameters = parameters_of(function.blocks[block.exit.targets[0]]);
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      if (block.exit.arguments[i].is_var() && !result[block.exit.arguments[i].var()]) may_be_node[parameters[i]] = true;
    }
  }
  return result;
}

std::size_t size_of(const Function& function) {
  std::size_t size = 0;
  for (const Block& block : function.blocks) size += 1 + block.instructions.size();
  return size;
}

std::size_t edge_for(const Exit& select, Word word) {
  const std::span<const Shape> shapes = select.tested_shapes();
  auto fitting = std::ranges::find(shapes, Shape{Shape::Kind::word, word});
  if (fitting == shapes.end() && (word & detail::kind_mask) == detail::counter_kind && detail::count_of(word) > 0) {
    fitting = std::ranges::find(shapes, Shape{Shape::Kind::successor, detail::family_of(word)});
  }
  return static_cast<std::size_t>(fitting - shapes.begin());
}

bool outlives_call(const Function& function, Var root, const Instruction* definition) {
  if (root < function.arity()) return !function.owns[root];
  if (definition == nullptr) return true;  // The steps of a leap, which are no term.
  return definition->op == Op::ground || definition->op == Op::captured || definition->yields_immediate();
}

Graph call_graph(const Module& module) {
  Graph graph;
  for (const Function& function : module.functions) {
    std::vector<FunctionId>& callees = graph.emplace_back();
    for (const Block& block : function.blocks) {
      for (const Instruction& instruction : block.instructions) {
        if (instruction.op == Op::call || instruction.is_traversal()) callees.push_back(instruction.id);
      }
      if (block.exit.kind == Exit::Kind::jump) callees.push_back(block.exit.callee);
    }
  }
  return graph;
}

Graph use_graph(const Module& module) {
  Graph uses = call_graph(module);
  for (FunctionId id = 0; id < uses.size(); ++id) {
    for (const Block& block : module.functions[id].blocks) {
      for (const Instruction& instruction : block.instructions) {
        if (instruction.op == Op::closure) uses[id].push_back(instruction.id);
      }
    }
  }
  return uses;
}

std::vector<Var> parameters_of(const Block& block) {
  std::vector<Var> parameters;
  for (const Instruction& instruction : block.instructions) {
    if (instruction.op == Op::parameter) parameters.push_back(*instruction.result);
  }
  return parameters;
}

std::vector<WordGroup> word_groups(const Exit& select) {
  std::vector<WordGroup> groups;
  for (std::size_t i = 0; i < select.tested_shapes().size(); ++i) {
    if (select.shapes[i].kind != Shape::Kind::word) continue;
    const Word word = select.shapes[i].value;
    const unsigned shift = (word & detail::kind_mask) == detail::counter_kind ? detail::count_shift : detail::kind_bits;
    const Word first = word % (Word{1} << shift);
    auto group = std::ranges::find(groups, first, &WordGroup::first);
    if (group == groups.end()) group = groups.insert(group, {first, shift, {}});
    group->cases.push_back(i);
  }
  return groups;
}

}  // namespace pleach::internal::ir

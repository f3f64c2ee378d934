#include "ir/analysis.hpp"

#include "support/graph.hpp"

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
  for (const BlockId from : function.blocks.ids()) {
    const Exit& exit = function.blocks[from].exit;
    for (std::size_t edge = 0; edge < exit.targets.size(); ++edge) {
      Entry& entry = entries_[exit.targets[edge]];
      if (entry.predecessors++ == 0) entry = {1, from, edge, revealed_by(exit, edge)};
      for (BlockId other = from; entry.dominator != other && entry.dominator != entry_block;) {
        BlockId& later = entry.dominator > other ? entry.dominator : other;
        later = dominator(later);
      }
    }
  }
  for (const BlockId block : entries_.ids().without_first().reversed()) {
    entries_[entries_[block].dominator].dominated += entries_[block].dominated;
  }
  IdVector<BlockId, std::uint32_t> numbered(entries_.size(), 1);
  for (const BlockId block : entries_.ids().without_first()) {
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

std::optional<std::size_t> Flow::nearest_test(BlockId block, Var var) const {
  const std::uint32_t place = entries_[block].first;
  const auto end = std::ranges::upper_bound(tests_, std::pair(var, place), {},
                                            [](const Test& each) { return std::pair(each.var, each.first); });
  return test_over(var, place, static_cast<std::size_t>(end - tests_.begin()));
}

std::optional<Shape> Flow::shape(BlockId block, Var var) const {
  const std::optional<std::size_t> test = nearest_test(block, var);
  return test ? std::optional(tests_[*test].shape) : std::nullopt;
}

bool Flow::has_tested(BlockId block, Var var, Shape shape) const {
  std::optional<std::size_t> test = nearest_test(block, var);
  while (test && tests_[*test].shape != shape) test = tests_[*test].outer;
  return test.has_value();
}

IdVector<BlockId, std::vector<Var>> live_on_entry(const Function& function, std::size_t limit) {
  IdVector<BlockId, std::vector<Var>> result(function.blocks.size());
  // Whether the variable is defined in the current block, or is already in its live list.
  IdVector<Var, bool> is_settled(function.var_count);
  for (const BlockId id : function.blocks.ids().reversed()) {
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

IdVector<Var, std::uint32_t> use_counts(const Function& function) {
  IdVector<Var, std::uint32_t> counts(function.var_count);
  const auto count = [&](Var var) { ++counts[var]; };
  for (const Block& block : function.blocks) {
    for (const Instruction& instruction : block.instructions) for_each_var(instruction.arguments, count);
    for_each_var(block.exit.arguments, count);
  }
  return counts;
}

IdVector<Var, const Instruction*> definitions(const Function& function) {
  IdVector<Var, const Instruction*> result(function.var_count);
  for (const Block& block : function.blocks) {
    for (const Instruction& instruction : block.instructions) {
      if (instruction.result) result[*instruction.result] = &instruction;
    }
  }
  return result;
}

IdVector<Var, Var> roots(const Function& function) {
  IdVector<Var, Var> result(function.var_count);
  for (const Var var : function.vars()) result[var] = var;
  for (const Block& block : function.blocks) {
    for (const Instruction& instruction : block.instructions) {
      if (instruction.is_projection()) result[*instruction.result] = result[instruction.arguments[0].var()];
    }
  }
  return result;
}

SortId sort_of_result(const Module& module, const Function& function, const Instruction& instruction) {
  const std::vector<Typing>& typings = module.program->layouts->typings;
  switch (instruction.op) {
    case Op::build: return typings[instruction.symbol()].result;
    case Op::field:
    case Op::returned: return typings[instruction.symbol()].arguments[instruction.amount];
    case Op::call: return module.functions[instruction.callee()].typing.result;
    case Op::memo_get: return function.tuple ? no_sort : function.typing.result;
    case Op::ground: {
      const FlatNode& root = module.ground(instruction.ground())[0];
      return root.kind == FlatNode::Kind::numeral ? no_sort : typings[root.value].result;
    }
    default: return no_sort;
  }
}

IdVector<Var, bool> immediates(const Module& module, const Function& function) {
  const auto is_word_by_sort = [&](const Instruction& each) {
    return each.op == Op::predecessor || each.op == Op::successor ||
           (each.op == Op::ground && module.ground(each.ground())[0].kind == FlatNode::Kind::numeral) ||
           module.is_word(sort_of_result(module, function, each));
  };
  IdVector<Var, bool> result;
  for (const SortId sort : function.typing.arguments) result.push_back(module.is_word(sort));
  result.resize(function.var_count);
  // Whether the variable is a block parameter that some `go_to` may pass a node.
  IdVector<Var, bool> may_be_node(function.var_count);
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

std::size_t size_of(const Module& module) {
  std::size_t size = 0;
  for (const Function& function : module.functions) size += size_of(function);
  return size;
}

std::size_t edge_for(const Exit& select, Word word) {
  const std::span<const Shape> shapes = select.tested_shapes();
  auto fitting = std::ranges::find(shapes, Shape{Shape::Kind::word, word});
  if (fitting == shapes.end() && (word & detail::kind_mask) == detail::counter_kind && detail::count_of(word) > 0) {
    fitting = std::ranges::find(shapes, Shape{Shape::Kind::successor, detail::family_of(word)});
  }
  return fitting == shapes.end() ? edge_for_packed(select, word) : static_cast<std::size_t>(fitting - shapes.begin());
}

std::size_t edge_for_packed(const Exit& select, Word word) {
  const std::span<const Shape> shapes = select.tested_shapes();
  const auto fits = [&](Shape each) {
    return each.kind == Shape::Kind::packed && ((word ^ each.value) & each.mask) == 0;
  };
  return static_cast<std::size_t>(std::ranges::find_if(shapes, fits) - shapes.begin());
}

bool outlives_call(const Function& function, Var root, const Instruction* definition) {
  if (function.is_parameter(root)) return !function.owns[root];
  if (definition == nullptr) return true;  // Exit::steps has no defining instruction, and is a plain number.
  return definition->op == Op::ground || definition->op == Op::captured || definition->yields_immediate();
}

CallGraph call_graph(const Module& module) {
  CallGraph graph;
  for (const Function& function : module.functions) {
    std::vector<FunctionId>& callees = graph.emplace_back();
    for (const Block& block : function.blocks) {
      for (const Instruction& instruction : block.instructions) {
        if (instruction.op == Op::call || instruction.is_traversal()) callees.push_back(instruction.callee());
      }
      if (block.exit.kind == Exit::Kind::jump) callees.push_back(block.exit.callee);
    }
  }
  return graph;
}

CallGraph use_graph(const Module& module) {
  CallGraph uses = call_graph(module);
  for (const FunctionId id : uses.ids()) {
    for_each_instruction(module.functions[id], [&](const Instruction& instruction) {
      if (instruction.op == Op::closure) uses[id].push_back(instruction.callee());
    });
  }
  return uses;
}

void mark_reachable(IdVector<FunctionId, bool>& marks, const CallGraph& graph) {
  std::vector<FunctionId> waiting;
  for (const FunctionId id : marks.ids()) {
    if (marks[id]) waiting.push_back(id);
  }
  while (!waiting.empty()) {
    const FunctionId id = waiting.back();
    waiting.pop_back();
    for (const FunctionId next : graph[id]) {
      if (!marks[next]) waiting.push_back(next);
      marks[next] = true;
    }
  }
}

CallComponents::CallComponents(const CallGraph& graph) : of_(graph.size()) {
  Graph numbered(graph.size());
  for (const FunctionId id : graph.ids()) {
    for (const FunctionId callee : graph[id]) numbered[index_of(id)].push_back(index_of(callee));
  }
  for (const std::vector<Vertex>& component : Components(numbered).members) {
    std::vector<FunctionId>& functions = members.emplace_back();
    for (const Vertex vertex : component) of_[functions.emplace_back(FunctionId{vertex})] = members.size();
  }
}

std::size_t most_recursive_calls(const Module& module, FunctionId id, const CallComponents& recursion) {
  const IdVector<BlockId, Block>& blocks = module.functions[id].blocks;
  IdVector<BlockId, std::size_t> calls_from(blocks.size());
  for (const BlockId at : blocks.ids().reversed()) {
    calls_from[at] = blocks[at].exit.kind == Exit::Kind::jump ? 1 : 0;
    for (const BlockId target : blocks[at].exit.targets) calls_from[at] = std::max(calls_from[at], calls_from[target]);
    for (const Instruction& each : blocks[at].instructions) {
      calls_from[at] += each.op == Op::call && recursion.together(id, each.callee()) ? 1U : 0U;
    }
  }
  return calls_from[entry_block];
}

bool is_passed_on(const Block& block, std::size_t index) {
  for (auto each = block.instructions.rbegin(); each != block.instructions.rend(); ++each) {
    if (each->runs_code() || each->op == Op::ground) break;
    if (each->op == Op::returned && each->amount == index)
      return block.exit.arguments[index] == Operand::of_var(*each->result);
  }
  return false;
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

// Short circuits: a look-up in a table becomes a branch again where that can save a recursive call.
//
// The `tables` pass turns or(f(X), g(X)) into a look-up, which needs both results. Here the look-up moves behind a test
// of f(X), so that the `laziness` pass can move g(X) there too.
#include <algorithm>

#include "ir/analysis.hpp"
#include "ir/builder.hpp"
#include "ir/passes/passes.hpp"

namespace pleach::internal::ir {
namespace {

std::vector<Word> values_of(const BitField& field) {
  std::vector<Word> values;
  const Word step = field.mask & (0 - field.mask);
  for (Word bits = 0; step != 0 && bits <= field.mask; bits += step) values.push_back(field.zero + bits);
  return values;
}

/// The results of a table of two arguments, for one value of the argument that is tested and each value of the other.
std::vector<Word> row_of(const Table& table, std::size_t tested, Word value) {
  std::vector<Word> row;
  for (const Word other : values_of(table.index.fields[1 - tested])) {
    row.push_back(table.at(tested == 0 ? std::array{value, other} : std::array{other, value}));
  }
  return row;
}

bool is_decided(const std::vector<Word>& row) {
  return !row.empty() && std::ranges::count(row, row[0]) == std::ssize(row);
}

/// Replaces the look-up at `index` in the current block by a select on its argument `tested`, which has one bit.
void branch_on(std::size_t tested, const Table& table, std::size_t index, Builder& code) {
  Block& block = code.block();
  const RuleId rule = block.rule;
  const Instruction look_up =
      std::exchange(block.instructions[index], {Op::parameter, block.instructions[index].result});
  const BlockId rest = code.split_at(index);
  const std::vector<Word> values = values_of(table.index.fields[tested]);
  const std::vector<BlockId> cases =
      code.branch({Exit::Kind::select, {look_up.arguments[tested]}, {}, {{Shape::Kind::word, values[0]}}});
  for (std::size_t i = 0; i < cases.size(); ++i) {
    code.move_to(cases[i]);
    code.block().rule = rule;
    const std::vector<Word> row = row_of(table, tested, values[i]);
    const bool is_identity = row == values_of(table.index.fields[1 - tested]);
    code.go_to(rest,
               {is_decided(row) ? Operand::of_word(row[0])
                : is_identity   ? look_up.arguments[1 - tested]
                              : code.define({.op = Op::table_get, .id = look_up.id, .arguments = look_up.arguments})});
  }
}

/// If the look-up at `index` in `block` can do without the result of a call that `is_costly`, returns which of its
/// arguments decides that.
std::optional<std::size_t> deciding_argument(const Module& module, const Block& block, std::size_t index,
                                             const IdVector<FunctionId, bool>& is_costly) {
  const Instruction& look_up = block.instructions[index];
  if (look_up.op != Op::table_get || look_up.arguments.size() != 2) return std::nullopt;
  const Table& table = module.tables[look_up.table()];
  if (look_up.may_get_stuck()) return std::nullopt;
  for (const std::size_t tested : {0U, 1U}) {
    const Operand skipped = look_up.arguments[1 - tested];
    // Calls keep their order, so the one to skip must be the last.
    const auto before = std::make_reverse_iterator(block.instructions.begin() + static_cast<std::ptrdiff_t>(index));
    const auto call = std::ranges::find(before, block.instructions.rend(), Op::call, &Instruction::op);
    if (!look_up.arguments[tested].is_var() || call == block.instructions.rend() ||
        Operand::of_var(*call->result) != skipped || !is_costly[call->callee()]) {
      continue;
    }
    const std::vector<Word> values = values_of(table.index.fields[tested]);
    const auto decides = [&](Word value) { return is_decided(row_of(table, tested, value)); };
    if (values.size() == 2 && std::ranges::any_of(values, decides)) return tested;
  }
  return std::nullopt;
}

}  // namespace

void add_short_circuits(Module& module, const IdVector<FunctionId, bool>& is_total) {
  const CallGraph graph = call_graph(module);
  const CallComponents recursion(graph);
  IdVector<FunctionId, bool> is_costly(graph.size());
  for (const std::vector<FunctionId>& cycle : recursion.members) {
    for (const FunctionId id : cycle) {
      const auto may_recur = [&](FunctionId callee) { return recursion.together(id, callee) || is_costly[callee]; };
      is_costly[id] = is_total[id] && std::ranges::any_of(graph[id], may_recur);
    }
  }
  for (Function& function : module.functions) {
    Builder code(function);
    const std::size_t old_size = function.blocks.size();
    for (const BlockId id : function.blocks.ids()) {
      // The last look-up goes first, so that each is still in one block with the calls before it.
      for (std::size_t index = function.blocks[id].instructions.size(); index-- > 0;) {
        const std::optional<std::size_t> tested = deciding_argument(module, function.blocks[id], index, is_costly);
        if (!tested) continue;
        code.move_to(id);
        branch_on(*tested, module.tables[code.block().instructions[index].table()], index, code);
      }
    }
    if (function.blocks.size() == old_size) continue;
    sort_blocks(function);
    merge_blocks(function);
  }
}

}  // namespace pleach::internal::ir

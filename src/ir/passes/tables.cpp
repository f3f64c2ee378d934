// Tables: a function from a few bits to a word is evaluated at compile time on every argument, and becomes a look-up.
//
// Rules over bits and digits branch on data that no processor can predict, and a table does not branch. A function
// with no arguments, and a ground term, become immediates in the same way.
#include <algorithm>
#include <bit>

#include "ir/analysis.hpp"
#include "ir/builder.hpp"
#include "ir/passes/passes.hpp"

namespace pleach::internal::ir {
namespace {

using detail::no_term;

constexpr unsigned max_index_bits = 8;

// Budgets for evaluation, in blocks and instructions. Rules need not terminate, and this pass runs at each start-up.
constexpr std::size_t steps_for_one_result = 500;
constexpr std::size_t steps_for_all = 200'000;

/// Evaluates IR at compile time, as long as it handles only immediates. A result is no_term where the code gives up.
class WordEvaluator {
 public:
  explicit WordEvaluator(const Module& module) : module_(module), grounds_(module.program->grounds.size()) {}

  /// Evaluates a call. Returns nothing if it needs a node on the heap, or takes too many steps.
  std::optional<Word> result_of(FunctionId function, std::span<const Word> arguments) {
    return within_budget([&] { return call(function, arguments); });
  }

  std::optional<Word> ground(GroundId index) {
    return within_budget([&] { return ground_word(index); });
  }

 private:
  template <typename Work>
  std::optional<Word> within_budget(const Work& work) {
    const std::size_t budget = steps_ = std::min(steps_for_one_result, all_steps_);
    is_undecided_ = false;
    const Word result = work();
    all_steps_ -= budget - steps_;
    return is_undecided_ ? std::nullopt : std::optional(result);
  }

  Word undecided() {
    is_undecided_ = true;
    return no_term;
  }

  bool take_step() {
    if (steps_ == 0) return undecided() != no_term;
    --steps_;
    return true;
  }

  Word successors(Word counter, Word count) {
    return detail::count_of(counter) + count > detail::max_count ? undecided() : counter + count * detail::counter_step;
  }

  Word ground_word(GroundId index) {
    if (grounds_[index] == no_term) grounds_[index] = term(module_.ground(index));
    return grounds_[index];
  }

  Word term(FlatView flat) {
    const Program& program = *module_.program;
    const FlatNode& root = flat[0];
    if (!take_step()) return no_term;
    if (root.kind == FlatNode::Kind::numeral) return immediate_of(root, program.symbols);
    std::vector<Word> arguments;
    for (const FlatView argument : arguments_of(flat)) {
      if (arguments.emplace_back(term(argument)) == no_term) return no_term;
    }
    if (const auto function = module_.function_of[root.value]) return call(*function, arguments);
    if (program.defines(root.value)) return undecided();
    if (program.layouts->has_no_node(root.value)) return module_.packing(root.value).pack(arguments);
    if (arguments.empty()) return program.symbols.constant(root.value);
    return program.symbols[root.value].family ? successors(arguments[0], 1) : undecided();
  }

  Word result_of(const Instruction& instruction, std::span<const Word> arguments) {
    switch (instruction.op) {
      case Op::literal: return arguments[0];
      case Op::predecessor: return arguments[0] - detail::counter_step;
      case Op::successor: return successors(arguments[0], instruction.amount);
      case Op::pack: return module_.packing(instruction.symbol()).pack(arguments);
      case Op::unpack: return module_.packing(instruction.symbol()).fields[instruction.amount].taken_from(arguments[0]);
      case Op::table_get: return module_.tables[instruction.table()].at(arguments);
      case Op::ground: return ground_word(instruction.ground());
      case Op::call: return call(instruction.callee(), arguments);
      default: return undecided();
    }
  }

  /// Evaluates function `id` on the arguments `given`. The limit on steps also bounds the depth of this recursion.
  Word call(FunctionId id, std::span<const Word> given) {
    const Function& function = module_.functions[id];
    if (function.var_count > steps_for_all / 100) return undecided();
    IdVector<Var, Word> values(function.var_count);
    std::ranges::copy(given, values.begin());
    std::vector<Word> arguments;
    const auto read = [&](const Operands& operands) {
      arguments.clear();
      for (const Operand each : operands) arguments.push_back(each.is_var() ? values[each.var()] : each.word());
    };
    for (const Block* block = function.blocks.data(); take_step();) {
      for (const Instruction& instruction : block->instructions) {
        read(instruction.arguments);
        if (!take_step() || (values[*instruction.result] = result_of(instruction, arguments)) == no_term)
          return no_term;
      }
      const Exit& exit = block->exit;
      read(exit.arguments);
      if (exit.targets.empty()) return exit.kind == Exit::Kind::result ? arguments[0] : no_term;
      std::size_t edge = 0;
      if (exit.kind == Exit::Kind::select) edge = edge_for(exit, arguments[0]);
      if (exit.kind == Exit::Kind::if_equal) edge = arguments[0] == arguments[1] ? 0 : 1;
      block = &function.blocks[exit.targets[edge]];
    }
    return no_term;
  }

  const Module& module_;
  IdVector<GroundId, Word> grounds_;
  std::size_t all_steps_ = steps_for_all;
  std::size_t steps_ = 0;
  bool is_undecided_ = false;
};

/// How many bits of a parameter a table must cover: all those of its sort, or fewer if it is a counter and the function
/// starts with a select that gives up on all but a few values.
unsigned bits_in_use(const Function& function, Var parameter, const SortLayout& sort) {
  const Exit& exit = function.blocks[entry_block].exit;
  if (sort.kind != SortLayout::Kind::counter || exit.kind != Exit::Kind::select || exit.is_exhaustive() ||
      exit.arguments[0] != Operand::of_var(parameter)) {
    return sort.bits;
  }
  const Block* otherwise = &function.blocks[exit.targets.back()];
  while (otherwise->exit.kind == Exit::Kind::go_to) otherwise = &function.blocks[otherwise->exit.targets[0]];
  if (otherwise->exit.kind != Exit::Kind::give_up || !std::ranges::all_of(exit.shapes, &Shape::is_immediate))
    return sort.bits;
  return static_cast<unsigned>(std::bit_width(detail::count_of(std::ranges::max(exit.shapes).value)));
}

/// Returns a lookup table for `function`, with its index laid out but no results yet. Returns nothing if the function's
/// arguments have too many bits.
std::optional<Table> empty_table(const Function& function, const Layouts& layouts) {
  Table table{.index = {detail::integer(0)}, .results = {}, .typing = function.typing};
  unsigned bits = 0;
  for (const Var parameter : function.parameters()) {
    const SortLayout& sort = layouts.sorts[function.typing.arguments[index_of(parameter)]];
    const unsigned own = bits_in_use(function, parameter, sort);
    if (!sort.is_word() || bits + own > max_index_bits) return std::nullopt;
    table.index.fields.push_back(sort.field_at(bits, own));
    bits += own;
  }
  table.results.resize(std::size_t{1} << bits);
  return table;
}

void tabulate(Module& module, FunctionId id, WordEvaluator& evaluator) {
  Function& function = module.functions[id];
  const Layouts& layouts = *module.program->layouts;
  std::optional<Table> table = module.is_word(function.typing.result) ? empty_table(function, layouts) : std::nullopt;
  if (!table) return;
  std::vector<Word> arguments(function.arity());
  for (std::size_t index = 0; index < table->results.size(); ++index) {
    const Word packed = detail::integer(static_cast<std::int64_t>(index));
    std::ranges::transform(table->index.fields, arguments.begin(),
                           [&](const BitField& field) { return field.taken_from(packed); });
    const std::optional<Word> result = evaluator.result_of(id, arguments);
    if (!result) return;
    table->results[index] = *result;
  }

  function.clear_body();
  Builder code(function);
  const Word first = table->results[0];
  if (std::ranges::count(table->results, first) == std::ssize(table->results) &&
      std::ranges::none_of(table->index.fields, &BitField::may_overflow)) {
    return first == no_term ? code.end({Exit::Kind::give_up}) : code.return_value(Operand::of_word(first));
  }
  table->has_gaps = std::ranges::count(table->results, no_term) > 0;
  const bool is_partial = table->has_gaps || std::ranges::any_of(table->index.fields, &BitField::may_overflow);
  const TableId added = module.tables.add(std::move(*table));
  code.return_value(
      code.define({.op = Op::table_get, .id = added, .amount = is_partial ? 1U : 0U, .arguments = code.parameters()}));
}

}  // namespace

void make_tables(Module& module) {
  WordEvaluator evaluator(module);
  for (const std::vector<FunctionId>& cycle : CallComponents(call_graph(module)).members) {
    for (const FunctionId id : cycle) tabulate(module, id, evaluator);
  }
  IdVector<GroundId, std::optional<Word>> words(module.program->grounds.size());
  for (Function& function : module.functions) {
    for (Block& block : function.blocks) {
      for (Instruction& instruction : block.instructions) {
        if (instruction.op != Op::ground) continue;
        std::optional<Word>& word = words[instruction.ground()];
        if (!word) word = evaluator.ground(instruction.ground()).value_or(no_term);
        if (*word != no_term) instruction = {Op::literal, instruction.result, {}, 0, {Operand::of_word(*word)}};
      }
    }
  }
}

}  // namespace pleach::internal::ir

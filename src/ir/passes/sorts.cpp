// Sorts: code that takes every term to be made of the declared constructors of its sort.
//
// A call that no rule matches gives up. So a select that has a case for each constructor need not test the last, and
// the constructors of packed sorts become arithmetic on words.
#include <algorithm>

#include "ir/passes/passes.hpp"

namespace pleach::internal::ir {
namespace {

class SortUser {
 public:
  SortUser(Module& module, Function& function)
      : module_(module), layouts_(*module.program->layouts), symbols_(module.program->symbols), function_(function) {}

  void run() {
    const Typing& typing = layouts_.typings[*function_.symbol];
    for (const SortId sort : typing.arguments) function_.takes_word.push_back(layouts_.sorts[sort].is_word());
    function_.yields_word = layouts_.sorts[typing.result].is_word();

    const std::size_t count = function_.blocks.size();
    for (BlockId id = 0; id < count; ++id) {
      Block& block = function_.blocks[id];
      for (Instruction& instruction : block.instructions) convert(instruction);
      convert(block.exit.arguments);
      if (block.exit.kind == Exit::Kind::select) convert_select(id);
    }
    sort_blocks(function_);
  }

 private:
  struct Case {
    Shape shape;
    BlockId target;
  };

  [[nodiscard]] Word converted(Word word) const {
    const auto symbol = static_cast<SymbolId>(word >> detail::kind_bits);
    const bool is_constant = (word & detail::kind_mask) == detail::constant_kind;
    return is_constant && layouts_.is_packed(symbol) ? layouts_.packings[symbol].base : word;
  }

  void convert(std::vector<Operand>& operands) const {
    for (Operand& operand : operands)
      operand = operand.is_var() ? operand : Operand::of_word(converted(operand.word()));
  }

  void convert(Instruction& instruction) const {
    convert(instruction.arguments);
    if (instruction.op == Op::build && layouts_.is_packed(instruction.id)) instruction.op = Op::pack;
    if (instruction.op == Op::field && layouts_.is_packed(instruction.id)) instruction.op = Op::unpack;
  }

  [[nodiscard]] SymbolId symbol_of(Shape shape) const {
    if (shape.kind == Shape::Kind::node) return static_cast<SymbolId>(shape.value);
    if (shape.kind == Shape::Kind::successor) return symbols_.numerals()[shape.value].successor;
    if ((shape.value & detail::kind_mask) == detail::counter_kind)
      return symbols_.numerals()[detail::family_of(shape.value)].zero;
    return static_cast<SymbolId>(shape.value >> detail::kind_bits);
  }

  BlockId new_block(Exit exit, std::vector<Instruction> instructions = {}) {
    function_.blocks.push_back({std::move(instructions), std::move(exit)});
    return static_cast<BlockId>(function_.blocks.size() - 1);
  }

  BlockId way_to(BlockId target) { return new_block({.kind = Exit::Kind::go_to, .targets = {target}}); }

  /// Without `otherwise`, the last case is all that is left.
  static Exit select_among(Operand subject, const std::vector<Case>& cases, std::optional<BlockId> otherwise) {
    Exit exit{Exit::Kind::select, {subject}};
    for (const Case& each : cases) {
      exit.shapes.push_back(each.shape);
      exit.targets.push_back(each.target);
    }
    if (otherwise) exit.targets.push_back(*otherwise);
    const bool needs_shape = !otherwise && cases[0].shape.kind == Shape::Kind::node;
    return exit.targets.size() > 1 || needs_shape ? exit : Exit{.kind = Exit::Kind::go_to, .targets = exit.targets};
  }

  void convert_select(BlockId id) {
    const Exit exit = function_.blocks[id].exit;
    const SortLayout& sort = layouts_.sort_of(symbol_of(exit.shapes[0]));
    std::vector<Case> words;
    std::vector<Case> compounds;
    for (std::size_t i = 0; i < exit.shapes.size(); ++i) {
      const Shape shape = exit.shapes[i];
      if (!layouts_.typings[symbol_of(shape)].is_constructor) continue;
      if (shape.kind != Shape::Kind::word) compounds.push_back({shape, exit.targets[i]});
      if (shape.kind == Shape::Kind::word) words.push_back({{shape.kind, converted(shape.value)}, exit.targets[i]});
    }

    const BlockId otherwise = exit.targets.back();
    // Only once their constants are ruled out can a counter or a chain be taken for a compound.
    if (!compounds.empty() && (sort.kind == SortLayout::Kind::counter || sort.kind == SortLayout::Kind::chain)) {
      for (const SymbolId constant : sort.constants) {
        const Shape shape{Shape::Kind::word, converted(symbols_.constant(constant))};
        if (std::ranges::count(words, shape, &Case::shape) == 0) words.push_back({shape, way_to(otherwise)});
      }
    }
    const bool has_constants = words.size() >= sort.constants.size();
    const bool is_whole = has_constants && compounds.size() == sort.compounds.size();
    const auto rest = [&]() -> std::optional<BlockId> {
      return is_whole ? std::nullopt : std::optional(way_to(otherwise));
    };
    Exit result;
    if (sort.is_packed() && !compounds.empty()) {
      result = select_among(exit.arguments[0], words, select_by_tag(exit.arguments[0], sort, compounds, rest()));
    } else {
      words.insert(words.end(), compounds.begin(), compounds.end());
      result = select_among(exit.arguments[0], words, words.empty() ? otherwise : rest());
    }
    function_.blocks[id].exit = std::move(result);
  }

  BlockId select_by_tag(Operand subject, const SortLayout& sort, std::vector<Case> cases,
                        std::optional<BlockId> otherwise) {
    for (Case& each : cases) each.shape = {Shape::Kind::word, layouts_.packings[each.shape.value].base};
    const Var tag = function_.new_var();
    const Instruction unpack{Op::unpack, tag, module_.tag_packing(sort.tag_bits), 0, {subject}};
    return new_block(select_among(Operand::of_var(tag), cases, otherwise), {unpack});
  }

  Module& module_;
  const Layouts& layouts_;
  const SymbolTable& symbols_;
  Function& function_;
};

}  // namespace

void rely_on_sorts(Module& module) {
  module.packings = module.program->layouts->packings;
  // The tags come right after the constructors, by their number of bits.
  for (unsigned bits = 0; bits <= Module::max_tag_bits; ++bits) {
    module.packings.push_back({detail::integer(0), {SortLayout().field_at(0, bits)}});
  }
  for (Function& function : module.functions) SortUser(module, function).run();
}

}  // namespace pleach::internal::ir

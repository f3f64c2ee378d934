// Sorts: makes code that assumes every term to consist of the declared constructors of its sort.
//
// A call that no rule matches gives up. So a select that has a case for each constructor need not test the last, and
// packed constructors become arithmetic on words. Wrappers (see choose_layouts.cpp) disappear.
#include <algorithm>

#include "ir/builder.hpp"
#include "ir/passes/passes.hpp"

namespace pleach::internal::ir {
namespace {

class SortSpecialiser {
 public:
  SortSpecialiser(const Module& module, Function& function)
      : layouts_(*module.program->layouts),
        symbols_(module.program->symbols),
        function_(function),
        code_(function),
        wrapped_(function.var_count) {}

  void run() {
    function_.typing = layouts_.typings[*function_.symbol];
    for (const BlockId id : function_.blocks.ids()) {
      Block& block = function_.blocks[id];
      for (Instruction& instruction : block.instructions) convert(instruction);
      std::erase_if(block.instructions, [&](const Instruction& each) { return wrapped_[*each.result].has_value(); });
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
    return is_constant && layouts_.has_no_node(symbol) ? layouts_.packings[symbol].base : word;
  }

  void convert(Operands& operands) const {
    for (Operand& operand : operands) {
      operand =
          operand.is_var() ? wrapped_[operand.var()].value_or(operand) : Operand::of_word(converted(operand.word()));
    }
  }

  void convert(Instruction& instruction) {
    convert(instruction.arguments);
    if ((instruction.op != Op::build && instruction.op != Op::field) || !layouts_.has_no_node(instruction.symbol()))
      return;
    if (!layouts_.is_wrapper(instruction.symbol())) {
      instruction.op = instruction.op == Op::build ? Op::pack : Op::unpack;
    } else if (instruction.arguments[0].is_var()) {
      wrapped_[*instruction.result] = instruction.arguments[0];
    } else {
      instruction = {.op = Op::literal, .result = instruction.result, .arguments = instruction.arguments};
    }
  }

  [[nodiscard]] SymbolId symbol_of(Shape shape) const {
    if (shape.kind == Shape::Kind::node) return static_cast<SymbolId>(shape.value);
    if (shape.kind == Shape::Kind::successor) return symbols_.numerals()[shape.value].successor;
    if ((shape.value & detail::kind_mask) == detail::counter_kind)
      return symbols_.numerals()[detail::family_of(shape.value)].zero;
    return static_cast<SymbolId>(shape.value >> detail::kind_bits);
  }

  /// Adds and returns a block that only goes to `target`. A select may not lead straight to a block with other
  /// predecessors.
  BlockId way_to(BlockId target) {
    code_.move_to(code_.add_block());
    code_.go_to(target);
    return code_.current();
  }

  /// Makes a select. If there is no `otherwise`, the cases are exhaustive, and the last one is not tested.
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
    // In these sorts each constant needs a test of its own. It would otherwise be mistaken for a constructor with
    // arguments.
    using enum SortLayout::Kind;
    if (!compounds.empty() && (sort.kind == counter || sort.kind == chain || sort.kind == wrapper)) {
      for (const SymbolId constant : sort.constants) {
        const Shape shape{Shape::Kind::word, converted(symbols_.constant(constant))};
        if (std::ranges::count(words, shape, &Case::shape) == 0) words.push_back({shape, way_to(otherwise)});
      }
    }
    std::optional<BlockId> rest;
    if (sort.kind == wrapper && !compounds.empty()) {
      rest = std::exchange(compounds, {})[0].target;
    } else if (words.size() < sort.constants.size() || compounds.size() < sort.compounds.size() ||
               words.size() + compounds.size() == 0) {
      rest = way_to(otherwise);
    }
    for (Case& each : compounds) {
      const SymbolId symbol = symbol_of(each.shape);
      if (layouts_.has_no_node(symbol))
        each.shape = {Shape::Kind::packed, layouts_.packings[symbol].base, sort.tag_mask()};
    }
    // A node goes last if it can, since its test costs a load, and the last case of all may need no test.
    std::stable_partition(compounds.begin(), compounds.end(),
                          [](const Case& each) { return each.shape.is_immediate(); });
    words.insert(words.end(), compounds.begin(), compounds.end());
    code_.move_to(id);
    code_.end(select_among(exit.arguments[0], words, rest));
  }

  const Layouts& layouts_;
  const SymbolTable& symbols_;
  Function& function_;
  Builder code_;
  // For the result of building a wrapper or of taking one apart, the operand that is the same word.
  IdVector<Var, std::optional<Operand>> wrapped_;
};

}  // namespace

void rely_on_sorts(Module& module) {
  for (Function& function : module.functions) SortSpecialiser(module, function).run();
}

}  // namespace pleach::internal::ir

// Sorts: makes code that assumes every term to consist of the declared constructors of its sort.
//
// A call that no rule matches gives up. So a select that has a case for each constructor need not test the last, and
// the constructors of packed sorts become arithmetic on words.
#include <algorithm>

#include "ir/builder.hpp"
#include "ir/passes/passes.hpp"

namespace pleach::internal::ir {
namespace {

class SortSpecialiser {
 public:
  SortSpecialiser(Module& module, Function& function)
      : module_(module),
        layouts_(*module.program->layouts),
        symbols_(module.program->symbols),
        function_(function),
        code_(function) {}

  void run() {
    function_.typing = layouts_.typings[*function_.symbol];
    for (const BlockId id : function_.blocks.ids()) {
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

  void convert(Operands& operands) const {
    for (Operand& operand : operands)
      operand = operand.is_var() ? operand : Operand::of_word(converted(operand.word()));
  }

  void convert(Instruction& instruction) const {
    convert(instruction.arguments);
    if ((instruction.op != Op::build && instruction.op != Op::field) || !layouts_.is_packed(instruction.symbol()))
      return;
    instruction.op = instruction.op == Op::build ? Op::pack : Op::unpack;
    instruction.id = Module::packing_of(instruction.symbol());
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
    // In a sort of numerals (a counter or a chain; see choose_layouts.cpp), each constant needs a test of its own. It
    // would otherwise be mistaken for a constructor with arguments.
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
    code_.move_to(id);
    code_.end(std::move(result));
  }

  /// Adds and returns a block that reads the tag of the packed term `subject`, and selects by it among `cases`, which
  /// are constructors with arguments.
  BlockId select_by_tag(Operand subject, const SortLayout& sort, std::vector<Case> cases,
                        std::optional<BlockId> otherwise) {
    for (Case& each : cases) each.shape = {Shape::Kind::word, layouts_.packings[each.shape.value].base};
    code_.move_to(code_.add_block());
    const Operand tag =
        code_.define({.op = Op::unpack, .id = module_.tag_packing(sort.tag_bits), .arguments = {subject}});
    code_.end(select_among(tag, cases, otherwise));
    return code_.current();
  }

  Module& module_;
  const Layouts& layouts_;
  const SymbolTable& symbols_;
  Function& function_;
  Builder code_;
};

}  // namespace

void rely_on_sorts(Module& module) {
  const std::vector<Packing>& of_symbols = module.program->layouts->packings;
  module.packings.assign(of_symbols.begin(), of_symbols.end());
  // Append one packing for each width of tag, in the order that Module::tag_packing() expects.
  for (unsigned bits = 0; bits <= Module::max_tag_bits; ++bits) {
    module.packings.push_back({detail::integer(0), {SortLayout().field_at(0, bits)}});
  }
  for (Function& function : module.functions) SortSpecialiser(module, function).run();
}

}  // namespace pleach::internal::ir

// The checks that look at one instruction or exit at a time, and at the edges between blocks.
#include <algorithm>

#include "ir/ops.hpp"
#include "ir/verify/checks.hpp"
#include "support/format.hpp"

namespace pleach::internal::ir {
namespace {

class FormVerifier {
 public:
  FormVerifier(const Module& module, FunctionId id)
      : module_(module), program_(*module.program), id_(id), function_(module.functions[id]) {}

  void run() {
    check_heading();
    incoming_.resize(function_.blocks.size());
    for (const BlockId id : function_.blocks.ids()) {
      const Block& block = function_.blocks[id];
      position_ = {id, 0};
      check_entry(id, block);
      for (const Instruction& instruction : block.instructions) {
        check(instruction);
        ++position_->index;
      }
      check(block.exit);
      for (const BlockId target : block.exit.targets) check_edge(id, target);
    }
  }

 private:
  /// The edges into a block.
  struct Incoming {
    bool has_edge = false;
    bool has_branch = false;  // Some edge is no `go_to`.
    std::size_t parameters = 0;
  };

  [[noreturn]] void reject(std::string problem) const { throw Violation{id_, position_, std::move(problem)}; }

  void require(bool holds, const char* problem) const {
    if (!holds) reject(problem);
  }

  void require_count(std::size_t given, std::size_t expected, const char* noun) const {
    if (given != expected) reject(formatted("expected {}, not {}", counted(expected, noun), given));
  }

  [[nodiscard]] const Loop& loop() const { return module_.loops[function_.loop]; }

  void check_heading() const {
    require(!function_.blocks.empty(), "the function has no blocks");
    require(function_.var_count >= function_.arity(), "the function has fewer variables than parameters");
    require(function_.first_rule < program_.rules.size(), "the function's first rule does not exist");
    require(function_.typing.arguments.empty() || function_.typing.arguments.size() == function_.arity(),
            "the function does not have one sort for each parameter");
    if (const std::optional<SymbolId> symbol = function_.symbol) {
      require(*symbol < module_.function_of.size() && module_.function_of[*symbol] == id_,
              "the function's symbol leads to another function");
      require_count(function_.arity(), program_.symbols[*symbol].arity, "parameter");
    }
  }

  void check_entry(BlockId id, const Block& block) const {
    require(id == entry_block || incoming_[id].has_edge, "nothing leads to the block");
    require(block.rule == no_rule || block.rule < program_.rules.size(), "the block's rule does not exist");
    const auto is_parameter = [](const Instruction& each) { return each.op == Op::parameter; };
    require(id != entry_block || std::ranges::none_of(block.instructions, is_parameter),
            "the entry block has parameters");
    // Parameters must come first only before the ownership pass, which may put a `drop` between two of them.
    require(module_.counts_references || std::ranges::is_partitioned(block.instructions, is_parameter),
            "the block's parameters are not its first instructions");
  }

  void check_edge(BlockId from, BlockId target) {
    const Exit& exit = function_.blocks[from].exit;
    if (!function_.blocks.contains(target)) reject(formatted("there is no block {}", name_of(target)));
    if (target <= from) reject(formatted("the target {} does not come after this block", name_of(target)));
    Incoming& incoming = incoming_[target];
    const bool is_go_to = exit.kind == Exit::Kind::go_to;
    if (!incoming.has_edge) {
      incoming.parameters = static_cast<std::size_t>(
          std::ranges::count(function_.blocks[target].instructions, Op::parameter, &Instruction::op));
    } else if (incoming.has_branch || !is_go_to) {
      reject(formatted("{} has several predecessors, so each must end in `go_to`", name_of(target)));
    }
    incoming.has_edge = true;
    incoming.has_branch = !is_go_to;
    if (const std::size_t given = is_go_to ? exit.arguments.size() : 0; given != incoming.parameters) {
      reject(
          formatted("{} has {}, but is given {}", name_of(target), counted(incoming.parameters, "parameter"), given));
    }
  }

  void check_var(Var var) const {
    if (index_of(var) >= function_.var_count) reject(formatted("there is no variable {}", name_of(var)));
  }

  void check_immediate(Word word) const {
    const Word kind = word & detail::kind_mask;
    require(kind == detail::integer_kind ||
                (kind == detail::constant_kind && word >> detail::kind_bits < program_.symbols.size()) ||
                (kind == detail::counter_kind && detail::family_of(word) < program_.symbols.numerals().size()),
            "an immediate is not a term of this program");
  }

  void check_operands(const Operands& operands) const {
    for (const Operand operand : operands)
      operand.is_var() ? check_var(operand.var()) : check_immediate(operand.word());
  }

  void check(const Instruction& instruction) const {
    const OpSignature signature = signature_of(instruction.op);
    const std::size_t count = instruction.arguments.size();
    require(has_valid_id(module_, instruction), "the id has the wrong type, or is out of range");
    require_count(count, std::clamp<std::size_t>(count, signature.min_operands, signature.max_operands), "operand");
    require(instruction.result || signature.result != OpSignature::Result::always, "the result is missing");
    require(!instruction.result || signature.result != OpSignature::Result::none, "this operation has no result");
    require(!instruction.cell || instruction.op == Op::build || instruction.op == Op::extend,
            "this operation cannot reuse a cell");
    require(!instruction.keeps_frame || instruction.op == Op::call, "only a call can keep its frame");
    check_operands(instruction.arguments);
    if (instruction.result) check_var(*instruction.result);
    if (instruction.cell) check_var(*instruction.cell);
    check_against_entity(instruction);
    check_context(instruction);
  }

  /// Checks the operands against the symbol, function, table or memo that the instruction names.
  void check_against_entity(const Instruction& each) const {
    const std::size_t count = each.arguments.size();
    const auto arity = [&] { return program_.symbols[each.symbol()].arity; };
    switch (each.op) {
      case Op::field:
      case Op::unpack:
      case Op::returned: return require(each.amount < arity(), "the symbol has no such argument");
      case Op::extend:
        require(each.amount < count && each.arguments[each.amount] == Operand::blank(), "the hole is not blank");
        [[fallthrough]];
      case Op::build:
      case Op::pack:
      case Op::stuck: return require_count(count, arity(), "argument");
      case Op::drop_node: return require_count(count - 1, arity(), "field");
      case Op::table_get: return require_count(count, module_.tables[each.table()].index.fields.size(), "argument");
      case Op::memo_get: return require_count(count, program_.memo_arities[index_of(each.memo())], "argument");
      case Op::memo_put: return require_count(count - 1, program_.memo_arities[index_of(each.memo())], "argument");
      case Op::all:
      case Op::one:
      case Op::some: check_callback(each); [[fallthrough]];
      case Op::call: return require_count(count, module_.functions[each.callee()].arity(), "argument");
      case Op::closure: return check_callback(each);
      default: return;
    }
  }

  /// Checks the ownership of parameters in the function that a closure or a traversal calls. It must borrow all of
  /// them, except that it owns the child that `all` passes.
  void check_callback(const Instruction& instruction) const {
    const Function& callee = module_.functions[instruction.callee()];
    for (const Var parameter : callee.parameters()) {
      require(callee.owns[parameter] == (instruction.op == Op::all && index_of(parameter) == 0),
              "the callee does not own its parameters as this operation requires");
    }
  }

  /// Checks that the operation is allowed here, and has a variable wherever the engines expect one.
  void check_context(const Instruction& each) const {
    const auto require_var = [&](std::size_t index) {
      require(index >= each.arguments.size() || each.arguments[index].is_var(), "an operand must be a variable");
    };
    switch (each.op) {
      case Op::literal: return require(!each.arguments[0].is_var(), "the operand must be an immediate");
      case Op::pack:
      case Op::unpack:
        return require(program_.layouts && program_.layouts->has_no_node(each.symbol()), "the symbol is not packed");
      case Op::field:
      case Op::returned:
      case Op::predecessor:
      case Op::captured:
      case Op::invoke:
      case Op::load:
      case Op::store: return require_var(0);
      case Op::count_down: require_var(0); [[fallthrough]];
      case Op::successor: return require_var(1);
      case Op::extend: return require(loop().extends, "the function's loop has no hole");
      case Op::defer_successors:
        require(loop().deferred_family.has_value(), "the function's loop defers no successors");
        return require_var(0);
      case Op::drop_successor: require_var(1); [[fallthrough]];
      case Op::retain:
      case Op::drop:
      case Op::drop_node:
      case Op::close_slot:
        require(module_.counts_references, "references are counted before the ownership pass");
        return require_var(0);
      default: return;
    }
  }

  void check(const Exit& exit) const {
    check_operands(exit.arguments);
    const auto require_form = [&](std::size_t operands, std::size_t targets) {
      require_count(exit.arguments.size(), operands, "operand");
      require_count(exit.targets.size(), targets, "target");
    };
    const auto require_vars = [&] {
      require(std::ranges::all_of(exit.arguments, &Operand::is_var), "an operand must be a variable");
    };
    require(exit.shapes.empty() || exit.kind == Exit::Kind::select, "only a select has shapes");
    require(exit.bounds.empty() || exit.kind == Exit::Kind::leap, "only a leap has bounds");
    switch (exit.kind) {
      case Exit::Kind::result: return require_form(function_.tuple ? program_.symbols[*function_.tuple].arity : 1, 0);
      case Exit::Kind::jump:
        require(module_.functions.contains(exit.callee), "the callee does not exist");
        require(module_.functions[exit.callee].loop == function_.loop, "the jump leaves the function's loop");
        require(module_.functions[exit.callee].tuple == function_.tuple, "the callee returns another tuple");
        return require_form(module_.functions[exit.callee].arity(), 0);
      case Exit::Kind::fail:
        require(program_.has_strategies, "a rewrite function cannot fail, so the block was left unfinished");
        require(!loop().extends, "the loop fails with a part of its result built");
        return require_form(0, 0);
      case Exit::Kind::give_up:
        require(module_.relies_on_sorts(), "only code that relies on sorts can give up");
        return require_form(0, 0);
      case Exit::Kind::interpret: reject("only the code that is about to be compiled can leave a block to the VM");
      case Exit::Kind::go_to: return require_form(exit.arguments.size(), 1);
      case Exit::Kind::select:
        require_form(1, exit.shapes.size() + (exit.is_exhaustive() && module_.relies_on_sorts() ? 0 : 1));
        require(!exit.shapes.empty(), "the select has no shapes");
        require_vars();
        return check_shapes(exit.shapes);
      case Exit::Kind::if_equal: return require_form(2, 2);
      case Exit::Kind::if_failed: require_vars(); return require_form(1, 2);
      case Exit::Kind::if_aborting: return require_form(0, 2);
      case Exit::Kind::leap:
        check_var(exit.steps);
        require_vars();
        for (const Bound& bound : exit.bounds) check_immediate(detail::counter(bound.family, 0));
        return require_form(exit.bounds.size(), 2);
    }
  }

  void check_shapes(const std::vector<Shape>& shapes) const {
    for (const Shape shape : shapes) {
      if (shape.kind == Shape::Kind::word || shape.kind == Shape::Kind::packed) {
        check_immediate(shape.value);
      } else {
        require(shape.kind != Shape::Kind::counter, "only a leap can test for a counter");
        const bool is_node = shape.kind == Shape::Kind::node;
        require(shape.value < (is_node ? program_.symbols.size() : program_.symbols.numerals().size()),
                "the symbol of a shape does not exist");
      }
    }
    if (shapes.size() == 1) return;
    std::vector<Shape> sorted = shapes;
    std::ranges::sort(sorted);
    require(std::ranges::adjacent_find(sorted) == sorted.end(), "the select has two cases for one shape");
  }

  const Module& module_;
  const Program& program_;
  FunctionId id_;
  const Function& function_;
  std::optional<Position> position_;
  IdVector<BlockId, Incoming> incoming_;
};

}  // namespace

void verify_form(const Module& module) {
  IdVector<FunctionId, std::vector<LoopId>> listed_in(module.functions.size());
  for (const LoopId loop : module.loops.ids()) {
    for (const FunctionId member : module.loops[loop].members) listed_in.at(index_of(member)).push_back(loop);
  }
  for (const FunctionId id : module.functions.ids()) {
    if (listed_in[id].size() != 1 || listed_in[id][0] != module.functions[id].loop) {
      throw Violation{id, std::nullopt, "the function must be a member of its own loop, and of no other"};
    }
    FormVerifier(module, id).run();
  }
}

}  // namespace pleach::internal::ir

// The checks that relate each use of a variable to its definition.
#include <algorithm>

#include "ir/ops.hpp"
#include "ir/verify/checks.hpp"
#include "support/format.hpp"

namespace pleach::internal::ir {
namespace {

/// Whether the instruction may yield no_term. Returns false for a primitive, since the IR does not record which can
/// fail.
bool may_fail(const Instruction& instruction, const FunctionSummaries& summaries) {
  switch (instruction.op) {
    case Op::call:
    case Op::all: return summaries[instruction.callee()].may_fail;
    case Op::load: return instruction.arguments.size() == 1;
    case Op::one:
    case Op::some:
    case Op::invoke:
    case Op::memo_is_on:
    case Op::memo_get: return true;
    default: return false;
  }
}

class DataFlowVerifier {
 public:
  DataFlowVerifier(const Module& module, FunctionId id, const Flow& flow, const FunctionSummaries& summaries)
      : module_(module),
        id_(id),
        function_(module.functions[id]),
        flow_(flow),
        summaries_(summaries),
        definitions_(function_.var_count) {}

  void run() {
    for (const Var parameter : function_.parameters()) definitions_[parameter] = {Role::unknown};
    for (const BlockId id : function_.blocks.ids()) {
      const Block& block = function_.blocks[id];
      position_ = {id, 0};
      for (const Instruction& instruction : block.instructions) {
        check(instruction, block);
        ++position_.index;
      }
      check(block.exit);
    }
  }

 private:
  /// What a variable holds. A parameter or a capture is `unknown`: it may be a term, a slot or a closure.
  enum class Role : std::uint8_t { undefined, unknown, term, slot, closure, cell, steps };

  struct Definition {
    Role role = Role::undefined;
    bool may_fail = false;
    BlockId block = entry_block;
    const Instruction* instruction = nullptr;
  };

  [[noreturn]] void reject(Var var, std::string_view problem) const {
    throw Violation{id_, position_, formatted("{} {}", name_of(var), problem)};
  }

  static Role role_of_result(Op op) {
    switch (op) {
      case Op::slot: return Role::slot;
      case Op::closure: return Role::closure;
      case Op::drop_node: return Role::cell;
      case Op::captured: return Role::unknown;
      default: return Role::term;
    }
  }

  /// Returns what operand number `index` of `op` must hold, or `unknown` if a term, a slot and a closure are all
  /// allowed. Slots and closures live in the frame, so they may be passed to a callee, but not stored in a term or
  /// returned.
  static Role role_of_operand(Op op, std::size_t index) {
    switch (op) {
      case Op::load:
      case Op::store:
      case Op::close_slot: return index == 0 ? Role::slot : Role::term;
      case Op::captured: return Role::closure;
      case Op::invoke: return index == 0 ? Role::closure : Role::unknown;
      case Op::all:
      case Op::one:
      case Op::some: return index == 0 ? Role::term : Role::unknown;
      case Op::call:
      case Op::closure:
      case Op::keep_alive: return Role::unknown;
      case Op::successor:
      case Op::count_down: return index == 0 ? Role::term : Role::steps;
      case Op::defer_successors: return Role::steps;
      default: return Role::term;
    }
  }

  void define(Var var, Definition definition) {
    if (definitions_[var].role != Role::undefined) reject(var, "is defined twice");
    definitions_[var] = definition;
  }

  void use(Var var, Role expected) const {
    const Definition& definition = definitions_[var];
    if (definition.role == Role::undefined || !flow_.dominates(definition.block, position_.block)) {
      reject(var, "is not defined on every path to this use");
    }
    const auto is_value = [](Role role) { return role != Role::cell && role != Role::steps; };
    const bool is_open = definition.role == Role::unknown || expected == Role::unknown;
    if (definition.role != expected && !(is_open && is_value(definition.role) && is_value(expected))) {
      constexpr const char* nouns[] = {"", "a value", "a term", "a slot", "a closure", "a cell", "the steps of a leap"};
      reject(var,
             formatted("is {}, where {} is expected", nouns[index_of(definition.role)], nouns[index_of(expected)]));
    }
  }

  /// Checks a use of `var` that must not see a failure: any use but the test for failure or the return that passes it
  /// on.
  void use_successful(Var var, Role expected) const {
    use(var, expected);
    const Definition& definition = definitions_[var];
    if (!definition.may_fail) return;
    const BlockId failure = function_.blocks[definition.block].exit.targets.empty()
                                ? definition.block
                                : function_.blocks[definition.block].exit.targets[0];
    if (definition.block == position_.block || flow_.dominates(failure, position_.block)) {
      reject(var, "is used where it may be a failure");
    }
  }

  void check(const Instruction& instruction, const Block& block) {
    for (std::size_t i = 0; i < instruction.arguments.size(); ++i) {
      const Operand operand = instruction.arguments[i];
      if (operand.is_var()) use_successful(operand.var(), role_of_operand(instruction.op, i));
    }
    if (const std::optional<Var> cell = instruction.cell) {
      use(*cell, Role::cell);
      if (definitions_[*cell].block != position_.block) reject(*cell, "is a cell from another block");
      if (definitions_[*cell].instruction->arguments.size() != 1 + instruction.arguments.size()) {
        reject(*cell, "is a cell of another size");
      }
    }
    if (instruction.op == Op::field || instruction.op == Op::drop_node) check_is_node(instruction);
    if (instruction.op == Op::drop_node || instruction.op == Op::drop_successor) check_surviving_parts(instruction);
    check_tuple(instruction);
    if (!instruction.result) return;

    const Var result = *instruction.result;
    if (instruction.op == Op::closure && instruction.arguments.size() < summaries_[instruction.callee()].captures) {
      reject(result, "has fewer captures than its function reads");
    }
    const bool fails = may_fail(instruction, summaries_);
    const bool is_handled = (block.exit.kind == Exit::Kind::if_failed || block.exit.kind == Exit::Kind::result) &&
                            block.exit.arguments[0] == Operand::of_var(result);
    if (fails && !is_handled) reject(result, "may be a failure, but its block neither tests nor returns it");
    define(result, {role_of_result(instruction.op), fails, position_.block, &instruction});
  }

  /// Checks that the fields of a returned tuple are each taken, in order, before other code can overwrite them.
  void check_tuple(const Instruction& instruction) {
    if (instruction.op == Op::returned) {
      const Var first = instruction.arguments[0].var();
      if (!open_tuple_ || open_tuple_->first != first || open_tuple_->next++ != instruction.amount) {
        reject(first, "has no such field waiting to be taken");
      }
      if (open_tuple_->next == module_.program->symbols[instruction.symbol()].arity) open_tuple_.reset();
      return;
    }
    if (instruction.runs_code() || instruction.op == Op::ground) require_no_open_tuple();
    if (instruction.op == Op::call && module_.functions[instruction.callee()].tuple)
      open_tuple_ = {*instruction.result, 1};
  }

  void require_no_open_tuple() const {
    if (open_tuple_) reject(open_tuple_->first, "comes with further fields, which are not taken");
  }

  /// Checks that the instruction's first operand is known to be a node of its symbol: a test has shown that, or the
  /// function has built the node.
  void check_is_node(const Instruction& instruction) const {
    const Var node = instruction.arguments[0].var();
    const Instruction* source = definitions_[node].instruction;
    if (source != nullptr && source->op == Op::build) return;
    if (!flow_.has_tested(position_.block, node, {Shape::Kind::node, instruction.symbol()})) {
      reject(node, "is not known to be a node of this symbol");
    }
  }

  /// Checks that the variables which inherit references from a dropped term really are its parts.
  void check_surviving_parts(const Instruction& drop) const {
    const Operand whole = drop.arguments[0];
    for (std::size_t i = 0; i + 1 < drop.arguments.size(); ++i) {
      const Operand part = drop.arguments[i + 1];
      if (!part.is_var()) {
        if (part == Operand::blank() || module_.program->holds_word(drop.symbol(), i)) continue;
        reject(whole.var(), "has a field that may be a node, but is neither kept nor dropped");
      }
      const Instruction* source = definitions_[part.var()].instruction;
      const Op projection = drop.op == Op::drop_node ? Op::field : Op::predecessor;
      if (source == nullptr || source->op != projection || source->arguments[0] != whole || source->amount != i) {
        reject(part.var(), formatted("is not part {} of {}", i, name_of(whole.var())));
      }
    }
  }

  void check(const Exit& exit) {
    require_no_open_tuple();
    for_each_var(exit.arguments, [&](Var var) {
      const bool passes_failure_on = exit.kind == Exit::Kind::result && definitions_[var].block == position_.block;
      exit.kind == Exit::Kind::if_failed || passes_failure_on ? use(var, Role::term) : use_successful(var, Role::term);
    });
    if (exit.kind == Exit::Kind::leap) define(exit.steps, {.role = Role::steps, .block = exit.targets[0]});
  }

  const Module& module_;
  FunctionId id_;
  const Function& function_;
  const Flow& flow_;
  const FunctionSummaries& summaries_;
  IdVector<Var, Definition> definitions_;
  Position position_{};

  struct OpenTuple {
    Var first;
    std::uint32_t next;  // The field to take next.
  };
  std::optional<OpenTuple> open_tuple_;
};

}  // namespace

FunctionSummaries summarise_functions(const Module& module) {
  FunctionSummaries summaries(module.functions.size());
  if (!module.program->has_strategies) return summaries;

  CallGraph passed_on_by(module.functions.size());  // For each function, those that return its result untested.
  IdVector<FunctionId, bool> fails(module.functions.size());
  for (const FunctionId id : module.functions.ids()) {
    for (const Block& block : module.functions[id].blocks) {
      if (block.exit.kind == Exit::Kind::fail) fails[id] = true;
      if (block.exit.kind == Exit::Kind::jump) passed_on_by[block.exit.callee].push_back(id);
      for (const Instruction& each : block.instructions) {
        if (each.op == Op::captured) summaries[id].captures = std::max(summaries[id].captures, each.amount + 1);
        const bool is_returned = block.exit.kind == Exit::Kind::result && each.result &&
                                 block.exit.arguments[0] == Operand::of_var(*each.result);
        if (!is_returned) continue;
        if (each.op == Op::call || each.op == Op::all) passed_on_by[each.callee()].push_back(id);
        if (may_fail(each, summaries)) fails[id] = true;
      }
    }
  }
  mark_reachable(fails, passed_on_by);
  for (const FunctionId id : fails.ids()) summaries[id].may_fail = fails[id];
  return summaries;
}

void verify_data_flow(const Module& module, FunctionId id, const Flow& flow, const FunctionSummaries& summaries) {
  DataFlowVerifier(module, id, flow, summaries).run();
}

}  // namespace pleach::internal::ir

#include "ir/text/text.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>

#include "ir/analysis.hpp"
#include "ir/ops.hpp"
#include "ir/text/term_text.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

namespace pleach::internal::ir {
namespace {

/// A ground term is shown whole at the top of a module, and up to this length where it is used.
constexpr std::size_t max_comment_length = 60;

/// Names each function `@name`, followed by `#` and its number if another function has the same name.
class FunctionNames {
 public:
  explicit FunctionNames(const Module& module) : module_(module) {
    for (const Function& function : module.functions) ++counts_[function.name];
  }

  std::string operator()(FunctionId id) const {
    if (!module_.functions.contains(id)) return "@?";
    const std::string& name = module_.functions[id].name;
    return "@" + escaped_name(name) + (counts_.at(name) > 1 ? formatted("#{}", index_of(id)) : "");
  }

 private:
  const Module& module_;
  boost::unordered_flat_map<std::string, std::size_t> counts_;
};

/// Infers the sorts of a function's operands, which are needed to print packed immediates. of() returns no_sort where
/// the sort is not known.
class OperandSorts {
 public:
  OperandSorts(const Module& module, const Function& function)
      : module_(module), function_(function), sorts_(function.var_count, no_sort) {
    if (!module.relies_on_sorts()) return;
    for (const Var parameter : function.parameters()) {
      learn(Operand::of_var(parameter), argument_of(&function.typing, index_of(parameter)));
    }
    // Go forwards and then backwards: the sort of a literal or of a block's parameter may be known only from a later
    // use.
    for (const Block& block : function.blocks) learn_from(block);
    for (const BlockId id : function.blocks.ids().reversed()) learn_from(function.blocks[id]);
  }

  [[nodiscard]] SortId of(Operand operand) const {
    return operand.is_var() && sorts_.contains(operand.var()) ? sorts_[operand.var()] : no_sort;
  }

  [[nodiscard]] SortId of(const Instruction& instruction, std::size_t index) const {
    if (instruction.op == Op::literal && instruction.result) return of(Operand::of_var(*instruction.result));
    const Typing* typing = typing_of(instruction);
    if (instruction.op == Op::returned || instruction.op == Op::join_bits) return no_sort;
    if (typing != nullptr && takes_apart(instruction)) return typing->result;
    return instruction.op == Op::drop_node ? no_sort : argument_of(typing, index);
  }

  [[nodiscard]] SortId of(const Exit& exit, std::size_t index) const {
    if (exit.kind == Exit::Kind::result) {
      return function_.tuple ? argument_of(&module_.program->layouts->typings[*function_.tuple], index)
                             : function_.typing.result;
    }
    if (exit.kind == Exit::Kind::if_equal && exit.arguments.size() == 2) return of(exit.arguments[1 - index]);
    if (exit.kind == Exit::Kind::jump && module_.functions.contains(exit.callee)) {
      return argument_of(&module_.functions[exit.callee].typing, index);
    }
    const std::optional<Operand> parameter = receiver(exit, index);
    return parameter ? of(*parameter) : no_sort;
  }

 private:
  static bool takes_apart(const Instruction& each) {
    return each.op == Op::field || each.op == Op::unpack || each.op == Op::returned;
  }

  static SortId argument_of(const Typing* typing, std::size_t index) {
    return typing != nullptr && index < typing->arguments.size() ? typing->arguments[index] : no_sort;
  }

  /// Returns the argument and result sorts of the symbol, function or table that an instruction names, or null.
  [[nodiscard]] const Typing* typing_of(const Instruction& instruction) const {
    if (!module_.relies_on_sorts() || !has_valid_id(module_, instruction)) return nullptr;
    const auto of_symbol = [&](SymbolId id) { return &module_.program->layouts->typings[id]; };
    switch (signature_of(instruction.op).entity) {
      case Entity::symbol: return of_symbol(instruction.symbol());
      case Entity::function: return &module_.functions[instruction.callee()].typing;
      case Entity::table: return &module_.tables[instruction.table()].typing;
      case Entity::memo: return &function_.typing;
      case Entity::ground: {
        const FlatNode& root = module_.ground(instruction.ground())[0];
        return root.kind == FlatNode::Kind::symbol ? of_symbol(root.value) : nullptr;
      }
      default: return nullptr;
    }
  }

  /// If `exit` is a `go_to`, returns the parameter of its target that receives argument number `index`.
  [[nodiscard]] std::optional<Operand> receiver(const Exit& exit, std::size_t index) const {
    if (exit.kind != Exit::Kind::go_to || exit.targets.empty() || !function_.blocks.contains(exit.targets[0]))
      return {};
    for (const Instruction& each : function_.blocks[exit.targets[0]].instructions) {
      if (each.op == Op::parameter && each.result && index-- == 0) return Operand::of_var(*each.result);
    }
    return {};
  }

  void learn(Operand operand, SortId sort) {
    if (sort != no_sort && operand.is_var() && sorts_.contains(operand.var())) sorts_[operand.var()] = sort;
  }

  void learn_from(const Block& block) {
    for (const Instruction& each : block.instructions) {
      for (std::size_t i = 0; i < each.arguments.size(); ++i) learn(each.arguments[i], of(each, i));
      if (!each.result || !sorts_.contains(*each.result) || each.op == Op::drop_node) continue;
      if (const Typing* typing = typing_of(each)) {
        learn(Operand::of_var(*each.result), takes_apart(each) ? argument_of(typing, each.amount) : typing->result);
      }
    }
    for (std::size_t i = 0; i < block.exit.arguments.size(); ++i) {
      learn(block.exit.arguments[i], of(block.exit, i));
      if (const auto parameter = receiver(block.exit, i)) learn(*parameter, of(block.exit.arguments[i]));
    }
  }

  const Module& module_;
  const Function& function_;
  IdVector<Var, SortId> sorts_;
};

class FunctionText {
 public:
  FunctionText(const Module& module, FunctionId id, const FunctionNames& names)
      : module_(module),
        id_(id),
        function_(module.functions[id]),
        names_(names),
        terms_(*module.program),
        sorts_(module, function_) {}

  [[nodiscard]] std::string whole() const {
    std::string text = heading() + " {\n";
    for (const BlockId id : function_.blocks.ids()) {
      const Block& block = function_.blocks[id];
      text += label(id) + '\n';
      for (const Instruction& each : block.instructions) {
        if (each.op != Op::parameter) text += "  " + line(each) + '\n';
      }
      text += "  " + line(block.exit) + '\n';
    }
    return text + "}\n";
  }

  [[nodiscard]] std::string line(const Instruction& instruction) const {
    const std::string rest = has_valid_id(module_, instruction) ? operands_of(instruction) : "? " + list(instruction);
    return formatted("{}{}{}{}{}{}", instruction.result ? name_of(*instruction.result) + " = " : "",
                     signature_of(instruction.op).name, rest.empty() ? "" : " ", rest,
                     instruction.cell ? " in " + name_of(*instruction.cell) : "",
                     instruction.keeps_frame ? " keeps_frame" : "");
  }

  [[nodiscard]] std::string line(const Exit& exit) const {
    const std::string arguments = list(exit);
    const std::string targets = formatted("then {} else {}", target(exit, 0), target(exit, 1));
    switch (exit.kind) {
      case Exit::Kind::result: return "return " + arguments;
      case Exit::Kind::jump: return formatted("jump {}({})", names_(exit.callee), arguments);
      case Exit::Kind::fail: return "fail";
      case Exit::Kind::give_up: return "give_up";
      case Exit::Kind::interpret: return formatted("interpret {}({})", name_of(exit.resumed), arguments);
      case Exit::Kind::go_to: return "go_to " + target(exit, 0) + (arguments.empty() ? "" : "(" + arguments + ")");
      case Exit::Kind::select:
        return formatted("select {}{} [{}]", exit.sees_through_boxes ? "unboxed " : "", arguments, cases(exit));
      case Exit::Kind::if_equal:
        return formatted("if_equal {}{} {}", exit.compares_words ? "words " : "", arguments, targets);
      case Exit::Kind::if_failed: return formatted("if_failed {} {}", arguments, targets);
      case Exit::Kind::if_aborting: return "if_aborting " + targets;
      case Exit::Kind::leap: return formatted("{} = leap [{}] {}", name_of(exit.steps), bounds(exit), targets);
    }
    return "?";
  }

 private:
  [[nodiscard]] std::string heading() const {
    std::vector<std::string> parameters;
    for (const Var each : function_.parameters()) {
      const std::vector<SortId>& sorts = function_.typing.arguments;
      const bool is_word = index_of(each) < sorts.size() && module_.is_word(sorts[index_of(each)]);
      parameters.push_back((is_word ? "word " : function_.owns[each] ? "owned " : "borrowed ") + name_of(each));
    }
    return formatted("{}{}{}function {}({}){}", function_.symbol ? "entry " : "", function_.is_pure ? "pure " : "",
                     function_.has_fixed_ownership ? "callback " : "", names_(id_), joined(parameters),
                     function_.tuple                            ? " -> fields of " + terms_.symbol(*function_.tuple)
                     : module_.is_word(function_.typing.result) ? " -> word"
                                                                : "");
  }

  [[nodiscard]] std::string site(RuleId id) const {
    const Program& program = *module_.program;
    if (!program.has_strategies) return formatted("rule {}", id);
    return formatted("site {} of {}", id, id < program.rules.size() ? escaped_name(program.rules[id].name) : "?");
  }

  [[nodiscard]] std::string label(BlockId id) const {
    const Block& block = function_.blocks[id];
    std::vector<std::string> parameters;
    for (const Instruction& each : block.instructions) {
      if (each.op == Op::parameter) parameters.push_back(each.result ? name_of(*each.result) : "?");
    }
    return formatted("{}{}:{}{}", name_of(id), parameters.empty() ? "" : "(" + joined(parameters) + ")",
                     block.is_committed ? " committed" : "", block.rule == no_rule ? "" : "  // " + site(block.rule));
  }

  [[nodiscard]] std::string operand(Operand value, SortId sort) const {
    return value.is_var() ? name_of(value.var()) : terms_.immediate(value.word(), sort);
  }

  [[nodiscard]] std::string operand(const Exit& exit, std::size_t index) const {
    return index < exit.arguments.size() ? operand(exit.arguments[index], sorts_.of(exit, index)) : "?";
  }

  [[nodiscard]] std::string operand(const Instruction& instruction, std::size_t index) const {
    if (index >= instruction.arguments.size()) return "?";
    const Operand value = instruction.arguments[index];
    if (instruction.op == Op::extend && index == instruction.amount) return "hole";
    if (instruction.op == Op::drop_node && !value.is_var()) return value == Operand::blank() ? "_" : "word";
    return operand(value, sorts_.of(instruction, index));
  }

  /// Returns the text of the operands of `user`, an instruction or an exit, from index `first` on.
  template <typename User>
  [[nodiscard]] std::string list(const User& user, std::size_t first = 0) const {
    std::vector<std::string> operands;
    for (std::size_t i = first; i < user.arguments.size(); ++i) operands.push_back(operand(user, i));
    return joined(operands);
  }

  /// Returns the text of the instruction's `amount`, as in `2`, or `2 * v3` if it has an operand at `index`.
  [[nodiscard]] std::string times(const Instruction& instruction, std::size_t index) const {
    if (index >= instruction.arguments.size()) return std::to_string(instruction.amount);
    return formatted("{} * {}", instruction.amount, operand(instruction, index));
  }

  /// Returns the text that follows the operation's name in an instruction's line. The instruction's `id` must be valid.
  [[nodiscard]] std::string operands_of(const Instruction& each) const {
    const auto applied = [&](const std::string& head) { return formatted("{}({})", head, list(each)); };
    const auto part = [&](const std::string& head) {
      return formatted("{}.{} {}", head.empty() ? "()" : head, each.amount, list(each));
    };
    switch (each.op) {
      case Op::field:
      case Op::unpack:
      case Op::returned: return part(terms_.symbol(each.symbol()));
      case Op::low_bits:
      case Op::high_bits:
      case Op::join_bits: return formatted("{} at {}", list(each), each.amount);
      case Op::captured: return formatted("{} of {}", each.amount, list(each));
      case Op::predecessor: return formatted("{} {}", terms_.family(each.family()), list(each));
      case Op::successor:
      case Op::count_down:
        return formatted("{} {}, {}", terms_.family(each.family()), operand(each, 0), times(each, 1));
      case Op::defer_successors: return times(each, 0);
      case Op::drop_node:
        return formatted("{} as {}({})", operand(each, 0), terms_.symbol(each.symbol()), list(each, 1));
      case Op::drop_successor: return formatted("{} keeping {}", operand(each, 0), list(each, 1));
      default: break;
    }
    switch (signature_of(each.op).entity) {
      case Entity::symbol: return applied(terms_.symbol(each.symbol()));
      case Entity::function: return applied(names_(each.callee()));
      case Entity::table: return applied(formatted("table{}", index_of(each.table())));
      case Entity::memo: return applied(formatted("memo{}", index_of(each.memo())));
      case Entity::primitive: return applied(escaped_name(module_.program->primitives[index_of(each.primitive())]));
      case Entity::site: return site(each.site()) + (each.arguments.empty() ? "" : " on " + list(each));
      case Entity::ground:
        return formatted("g{}  // {}", index_of(each.ground()),
                         terms_.term(module_.ground(each.ground()), max_comment_length));
      default: return list(each);
    }
  }

  static std::string target(const Exit& exit, std::size_t edge) {
    return edge < exit.targets.size() ? name_of(exit.targets[edge]) : "?";
  }

  [[nodiscard]] std::string cases(const Exit& select) const {
    const Operand subject = select.arguments.empty() ? Operand::blank() : select.arguments[0];
    std::vector<std::string> items;
    for (std::size_t i = 0; i < std::max(select.shapes.size(), select.targets.size()); ++i) {
      const std::string pattern =
          i >= select.shapes.size() ? "else" : terms_.shape(select.shapes[i], sorts_.of(subject));
      items.push_back(pattern + ": " + target(select, i));
    }
    return joined(items);
  }

  [[nodiscard]] std::string bounds(const Exit& leap) const {
    std::vector<std::string> items;
    for (std::size_t i = 0; i < leap.bounds.size(); ++i) {
      const Bound& bound = leap.bounds[i];
      const std::string floor = terms_.immediate(detail::counter(bound.family, bound.floor), no_sort);
      items.push_back(formatted("{} >= {} by {}", operand(leap, i), floor, bound.stride));
    }
    return joined(items);
  }

  const Module& module_;
  FunctionId id_;
  const Function& function_;
  const FunctionNames& names_;
  TermText terms_;
  OperandSorts sorts_;
};

std::string ground_terms_text(const Module& module) {
  IdVector<GroundId, bool> is_used(module.program->grounds.size());
  for (const Function& function : module.functions) {
    for_each_instruction(function, [&](const Instruction& each) {
      if (each.op == Op::ground && has_valid_id(module, each)) is_used[each.ground()] = true;
    });
  }
  std::string text;
  for (const GroundId id : is_used.ids()) {
    if (!is_used[id]) continue;
    text += formatted("g{} = {}\n", index_of(id), TermText(*module.program).term(module.ground(id), std::string::npos));
  }
  return text;
}

std::string tables_text(const Module& module) {
  const TermText terms(*module.program);
  std::string text;
  for (const TableId id : module.tables.ids()) {
    const Table& table = module.tables[id];
    text += formatted("table{} {{\n", index_of(id));
    for (std::size_t index = 0; index < table.results.size(); ++index) {
      if (table.results[index] == detail::no_term) continue;
      std::vector<std::string> arguments;
      for (const BitField& field : table.index.fields) {
        const Word argument = field.taken_from(detail::integer(static_cast<std::int64_t>(index)));
        arguments.push_back(terms.immediate(argument, table.typing.arguments[arguments.size()]));
      }
      text += formatted("  {} -> {}\n", joined(arguments), terms.immediate(table.results[index], table.typing.result));
    }
    text += "}\n";
  }
  return text;
}

/// Returns a line for each loop. A loop of one function with no hole and no deferred successors is left out, since its
/// jumps show all there is to it.
std::string loops_text(const Module& module, const FunctionNames& names) {
  std::string text;
  for (const Loop& loop : module.loops) {
    if (loop.members.size() == 1 && !loop.extends && !loop.deferred_family) continue;
    std::vector<std::string> members;
    members.reserve(loop.members.size());
    for (const FunctionId member : loop.members) members.push_back(names(member));
    text += formatted("loop {}{}{}\n", joined(members), loop.extends ? " extends" : "",
                      loop.deferred_family ? " defers " + TermText(*module.program).family(*loop.deferred_family) : "");
  }
  return text;
}

}  // namespace

std::string to_text(const Module& module) {
  const FunctionNames names(module);
  std::string text = ground_terms_text(module) + tables_text(module) + loops_text(module, names);
  for (const FunctionId id : module.functions.ids()) {
    text += (text.empty() ? "" : "\n") + FunctionText(module, id, names).whole();
  }
  return text;
}

std::string to_text(const Module& module, FunctionId function) {
  return FunctionText(module, function, FunctionNames(module)).whole();
}

std::string to_text(const Module& module, FunctionId function, Position position) {
  const FunctionNames names(module);
  const FunctionText text(module, function, names);
  const Block& block = module.functions[function].blocks[position.block];
  return position.index < block.instructions.size() ? text.line(block.instructions[position.index])
                                                    : text.line(block.exit);
}

std::string name_of(Var var) { return formatted("v{}", index_of(var)); }
std::string name_of(BlockId block) { return formatted("b{}", index_of(block)); }
std::string name_of(const Module& module, FunctionId function) { return FunctionNames(module)(function); }

}  // namespace pleach::internal::ir

// Match trees: all the rules of one symbol, merged into one decision procedure.
//
// Trying rules in turn inspects a subterm once for each rule; a tree inspects it once on each path.
// The price is size, which can be exponential, because a rule with a variable in a tested position
// lands in every branch. So a tree has a budget in proportion to the size of its rules. When that runs out, the rules
// are halved, and the first half's tree falls through to the second's.
//
// Invariant: the code selects the rule that a scan from the first would.
#include <limits>

#include "ir/builder.hpp"
#include "ir/passes/match_matrix.hpp"
#include "ir/passes/passes.hpp"

namespace pleach::internal::ir {
namespace {

using Environment = std::vector<std::optional<Operand>>;  // The value of each of a rule's variables.

std::ptrdiff_t size_of(const Rule& rule) {
  std::ptrdiff_t size = 0;
  for_each_term(rule, [&](const FlatTerm& term, bool) { size += std::ssize(term); });
  return size;
}

/// Whether a rule matches all arguments: it has no conditions, and its arguments are distinct variables.
bool is_catch_all(const Rule& rule) { return rule.conditions.empty() && rule.variable_count + 1 == rule.left.size(); }

class Lowering {
 public:
  Lowering(const RuleSystem& system, const Module& module, Function& function)
      : system_(system), symbols_(system.symbols), module_(module), function_(function), code_(function) {}

  void lower(std::span<const RuleId> rules, bool merge) {
    BlockId entry = entry_block;
    const BlockId no_match = stuck_block();
    for (; !merge && rules.size() > 1; rules = rules.subspan(1)) {
      const BlockId next = new_block();
      lower_part(rules.first(1), std::exchange(entry, next), next);
    }
    lower_part(rules, entry, no_match);
    sort_blocks(function_);
  }

 private:
  /// A block whose code is still to be written, with the rules that may still match there.
  struct Task {
    BlockId block;
    std::vector<Row> rows;
    bool after_call;  // Some condition on the way here has made a call that later rules could share.
  };

  /// A rule whose left side has matched, while its conditions and its right side are being written.
  struct Attempt {
    Task rest;  // The later rules, for when a condition fails.
    std::optional<BlockId> rest_block = {};
    Environment values = {};
  };

  // These two add a block or an instruction, and subtract it from `budget_`.

  BlockId new_block(RuleId rule = no_rule) {
    --budget_;
    return code_.add_block(rule);
  }

  Operand emit(Instruction instruction) {
    --budget_;
    return code_.define(std::move(instruction));
  }

  /// Ends the block `from` with a `go_to` to `to`. The builder stays at its current block.
  void go_to(BlockId from, BlockId to) {
    const BlockId current = code_.current();
    code_.move_to(from);
    code_.go_to(to);
    code_.move_to(current);
  }

  /// Adds the block for arguments that no rule matches.
  BlockId stuck_block() {
    code_.move_to(new_block());
    if (module_.relies_on_sorts()) {
      code_.end({Exit::Kind::give_up});
    } else if (function_.arity() == 0) {
      code_.return_value(Operand::of_word(symbols_.constant(*function_.symbol)));
    } else {
      code_.return_value(emit({.op = Op::stuck, .id = *function_.symbol, .arguments = code_.parameters()}));
    }
    return code_.current();
  }

  void lower_part(std::span<const RuleId> rules, BlockId entry, BlockId no_match) {
    const std::size_t block_count = function_.blocks.size();
    const std::uint32_t var_count = function_.var_count;
    if (build_tree(rules, entry, no_match)) return;

    // The tree is over its budget: discard it, and make one for each half of the rules.
    function_.blocks.resize(block_count);
    function_.blocks[entry] = {};
    function_.var_count = var_count;
    const BlockId second = new_block();
    lower_part(rules.first(rules.size() / 2), entry, second);
    lower_part(rules.subspan(rules.size() / 2), second, no_match);
  }

  bool build_tree(std::span<const RuleId> rules, BlockId entry, BlockId no_match) {
    tasks_.assign(1, {entry, {}, false});
    catch_all_block_.reset();
    budget_ = rules.size() == 1 ? std::numeric_limits<std::ptrdiff_t>::max() / 2 : 2048;
    for (const RuleId id : rules) {
      budget_ += 16 * size_of(system_.rules[id]);
      tasks_[0].rows.emplace_back(Row{id}).expect_arguments(Var{}, system_.rules[id].left.data());
      if (is_catch_all(system_.rules[id])) break;
    }
    while (!tasks_.empty() && budget_ >= 0) {
      Task task = std::move(tasks_.back());
      tasks_.pop_back();
      if (task.rows.empty()) {
        go_to(task.block, no_match);
      } else if (!task.rows[0].tests.empty()) {
        select(task);
      } else if (task.after_call || !is_catch_all(system_.rules[task.rows[0].rule])) {
        attempt(std::move(task));
      } else {
        go_to_catch_all(std::move(task));
      }
    }
    return budget_ >= 0;
  }

  /// Ends the task's block by going to the code of its first rule, which matches anything. That code is written only
  /// once, however many branches end in it.
  void go_to_catch_all(Task task) {
    const BlockId from = task.block;
    if (!catch_all_block_) {
      catch_all_block_ = task.block = new_block();
      attempt(std::move(task));
    }
    go_to(from, *catch_all_block_);
  }

  /// Adds the block for one case of a select, which starts by loading the arguments of `subject`. Makes it the current
  /// block, and returns it.
  BlockId case_block(Var subject, const Branch& branch, RuleId rule) {
    code_.move_to(new_block(rule));
    const Op op = branch.shape.kind == Shape::Kind::node ? Op::field : Op::predecessor;
    const auto head = static_cast<std::uint32_t>(branch.shape.value);
    for (std::uint32_t i = 0; i < arity_of(branch.shape, symbols_); ++i) {
      emit({op, after(branch.first_part, i), head, i, {Operand::of_var(subject)}});
    }
    return code_.current();
  }

  void select(const Task& task) {
    const Var subject = choose_subject(task.rows);
    Split split = split_rows(task.rows, subject, symbols_, function_, budget_);
    Exit exit{Exit::Kind::select, {Operand::of_var(subject)}};
    for (Branch& branch : split.branches) {
      exit.shapes.push_back(branch.shape);
      exit.targets.push_back(case_block(subject, branch, no_rule));
      tasks_.push_back({exit.targets.back(), std::move(branch.rows), task.after_call});
    }
    exit.targets.push_back(new_block());
    tasks_.push_back({exit.targets.back(), std::move(split.otherwise), task.after_call});
    code_.move_to(task.block);
    code_.end(std::move(exit));
  }

  /// Writes the conditions and the right side of the task's first rule, whose left side has matched.
  void attempt(Task task) {
    const Row row = std::move(task.rows[0]);
    const Rule& rule = system_.rules[row.rule];
    task.rows.erase(task.rows.begin());
    code_.move_to(task.block);
    code_.block().rule = row.rule;
    Attempt attempt{.rest = std::move(task), .values = Environment(rule.variable_count)};
    bind(attempt, row);
    for (const Condition& condition : rule.conditions) {
      const Operand left = evaluate(attempt, condition.left);
      if (condition.kind == Condition::Kind::match) {
        match(attempt, left, condition.right);
      } else {
        require(attempt, left, evaluate(attempt, condition.right), condition.kind == Condition::Kind::equal);
      }
    }
    code_.return_value(evaluate(attempt, rule.right));
  }

  /// Returns a new block for a failed condition, which goes on to the later rules. Failures share the code of those
  /// rules, unless a call has been made since it was written: a new copy can then reuse that call's result.
  BlockId failure_block(Attempt& attempt) {
    if (!attempt.rest_block) {
      attempt.rest_block = attempt.rest.block = new_block();
      budget_ -= std::ssize(attempt.rest.rows);
      if (budget_ >= 0) tasks_.push_back(attempt.rest);
    }
    const BlockId block = new_block();
    go_to(block, *attempt.rest_block);
    return block;
  }

  void require(Attempt& attempt, Operand left, Operand right, bool equal) {
    const BlockId failure = failure_block(attempt);
    const BlockId success = new_block(code_.block().rule);
    code_.end({Exit::Kind::if_equal, {left, right}, {equal ? success : failure, equal ? failure : success}});
    code_.move_to(success);
  }

  void bind(Attempt& attempt, const Row& row) {
    for (const auto& [variable, value] : row.bindings) {
      if (attempt.values[variable]) {
        require(attempt, *attempt.values[variable], value, true);
      } else {
        attempt.values[variable] = value;
      }
    }
  }

  void match(Attempt& attempt, Operand value, const FlatTerm& pattern) {
    if (!value.is_var()) value = emit({.op = Op::literal, .arguments = {value}});
    std::vector<Row> rows{Row{code_.block().rule}};
    rows[0].expect(value.var(), pattern.data());
    while (!rows[0].tests.empty()) {
      const Var subject = choose_subject(rows);
      std::ptrdiff_t one_row = 1;
      Branch branch = std::move(split_rows(rows, subject, symbols_, function_, one_row).branches[0]);
      const BlockId test = code_.current();
      const BlockId failure = failure_block(attempt);
      const BlockId success = case_block(subject, branch, rows[0].rule);
      code_.move_to(test);
      code_.end({Exit::Kind::select, {Operand::of_var(subject)}, {success, failure}, {branch.shape}});
      code_.move_to(success);
      rows = std::move(branch.rows);
    }
    bind(attempt, rows[0]);
  }

  /// Writes the code that evaluates a term, arguments from left to right.
  Operand evaluate(Attempt& attempt, const FlatTerm& term) {
    Operands values;
    std::vector<std::size_t> open;  // The nodes of `term` whose arguments are not all evaluated yet.
    for (std::size_t at = 0; at < term.size(); ++at) {
      for (open.push_back(at); !open.empty() && open.back() + term[open.back()].size == at + 1; open.pop_back()) {
        const auto first = values.end() - arity_of(term[open.back()], symbols_);
        const Operand value = apply(attempt, term[open.back()], {first, values.end()});
        values.erase(first, values.end());
        values.push_back(value);
      }
    }
    return values[0];
  }

  Operand apply(Attempt& attempt, const FlatNode& node, Operands arguments) {
    if (node.kind == FlatNode::Kind::variable) return *attempt.values[node.value];
    if (node.kind == FlatNode::Kind::unbound) return emit({Op::unbound});
    if (node.kind == FlatNode::Kind::ground) return emit({.op = Op::ground, .id = GroundId{node.value}});
    if (node.kind == FlatNode::Kind::symbol && module_.function_of[node.value]) {
      attempt.rest.after_call = true;
      attempt.rest_block.reset();
      return emit({.op = Op::call, .id = *module_.function_of[node.value], .arguments = std::move(arguments)});
    }
    if (arguments.empty()) return Operand::of_word(immediate_of(node, symbols_));
    if (const auto family = symbols_[node.value].family) {
      return emit({.op = Op::successor, .id = *family, .amount = 1, .arguments = std::move(arguments)});
    }
    return emit({.op = Op::build, .id = node.value, .arguments = std::move(arguments)});
  }

  const RuleSystem& system_;
  const SymbolTable& symbols_;
  const Module& module_;
  Function& function_;
  Builder code_;
  std::vector<Task> tasks_;
  std::optional<BlockId> catch_all_block_;
  std::ptrdiff_t budget_ = 0;  // How many more blocks, instructions and rows the current tree may have.
};

}  // namespace

Module lower_rules(const RuleSystem& system, std::shared_ptr<const Program> program, bool merge) {
  const std::vector<std::vector<RuleId>> rules = system.rules_by_symbol();
  Module module;
  module.program = std::move(program);
  module.function_of.resize(rules.size());
  for (SymbolId symbol = 0; symbol < rules.size(); ++symbol) {
    if (rules[symbol].empty()) continue;
    module.function_of[symbol] =
        module.add_function(system.symbols[symbol].name, rules[symbol][0], system.symbols[symbol].arity);
    module.functions.back().symbol = symbol;
  }
  for (Function& function : module.functions) Lowering(system, module, function).lower(rules[*function.symbol], merge);
  return module;
}

}  // namespace pleach::internal::ir

// Match trees: all the rules of one symbol, merged into one decision procedure.
//
// Trying rules in turn inspects a subterm once for each rule; a tree inspects it once on each path.
// The price is size, which can be exponential, because a rule with a variable in a tested position
// lands in every branch. So a tree has an allowance in proportion to its rules. When that runs out,
// the rules are halved, and the first half's tree falls through to the second's.
//
// Invariant: the code selects the rule that a scan from the first would.
#include <limits>

#include "ir/passes/match_matrix.hpp"
#include "ir/passes/passes.hpp"

namespace pleach::internal::ir {
namespace {

using Environment = std::vector<std::optional<Operand>>;  // By the rule's variable.

std::ptrdiff_t size_of(const Rule& rule) {
  std::ptrdiff_t size = 0;
  for_each_term(rule, [&](const FlatTerm& term, bool) { size += std::ssize(term); });
  return size;
}

/// Whether a rule applies to any arguments at all.
bool is_catch_all(const Rule& rule) { return rule.conditions.empty() && rule.variable_count + 1 == rule.left.size(); }

class Lowering {
 public:
  Lowering(const RuleSystem& system, const Module& module, Function& function)
      : system_(system), symbols_(system.symbols), module_(module), function_(function) {}

  void lower(std::span<const RuleId> rules, bool merge) {
    BlockId entry = new_block();
    const BlockId no_match = stuck_block();
    for (; !merge && rules.size() > 1; rules = rules.subspan(1)) {
      const BlockId next = new_block();
      lower_part(rules.first(1), std::exchange(entry, next), next);
    }
    lower_part(rules, entry, no_match);
    sort_blocks(function_);
  }

 private:
  /// A block whose code is still to be written.
  struct Task {
    BlockId block;
    std::vector<Row> rows;
    bool after_call;  // Some condition on the way here has made a call that later rules could share.
  };

  /// One rule being written out, from its last test to its result.
  struct Attempt {
    BlockId block;
    Task rest;  // What to do if it fails.
    std::optional<BlockId> rest_block = {};
    Environment values = {};
  };

  BlockId new_block(RuleId rule = no_rule) {
    --allowance_;
    function_.blocks.push_back({.instructions = {}, .exit = {Exit::Kind::go_to}, .rule = rule});
    return static_cast<BlockId>(function_.blocks.size() - 1);
  }

  void go_to(BlockId from, BlockId to) { function_.blocks[from].exit = {.kind = Exit::Kind::go_to, .targets = {to}}; }

  Operand emit(BlockId block, Instruction instruction) {
    --allowance_;
    if (!instruction.result) instruction.result = function_.new_var();
    return Operand::of_var(*function_.blocks[block].instructions.emplace_back(std::move(instruction)).result);
  }

  BlockId stuck_block() {
    const BlockId block = new_block();
    if (module_.relies_on_sorts()) {
      function_.blocks[block].exit = {Exit::Kind::give_up};
      return block;
    }
    Instruction stuck{.op = Op::stuck, .id = *function_.symbol};
    for (Var parameter = 0; parameter < function_.arity(); ++parameter) {
      stuck.arguments.push_back(Operand::of_var(parameter));
    }
    const Operand result =
        function_.arity() == 0 ? Operand::of_word(symbols_.constant(*function_.symbol)) : emit(block, std::move(stuck));
    function_.blocks[block].exit = {Exit::Kind::result, {result}};
    return block;
  }

  void lower_part(std::span<const RuleId> rules, BlockId entry, BlockId no_match) {
    const std::size_t block_count = function_.blocks.size();
    const Var var_count = function_.var_count;
    if (build_tree(rules, entry, no_match)) return;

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
    allowance_ = rules.size() == 1 ? std::numeric_limits<std::ptrdiff_t>::max() / 2 : 2048;
    for (const RuleId id : rules) {
      allowance_ += 16 * size_of(system_.rules[id]);
      tasks_[0].rows.emplace_back(Row{id}).expect_arguments(0, system_.rules[id].left.data());
      if (is_catch_all(system_.rules[id])) break;
    }
    while (!tasks_.empty() && allowance_ >= 0) {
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
    return allowance_ >= 0;
  }

  /// A last rule that takes anything is written once, however many branches end in it.
  void go_to_catch_all(Task task) {
    const BlockId from = task.block;
    if (!catch_all_block_) {
      catch_all_block_ = task.block = new_block();
      attempt(std::move(task));
    }
    go_to(from, *catch_all_block_);
  }

  /// A block that starts by naming the parts of `subject`.
  BlockId case_block(Var subject, const Branch& branch, RuleId rule) {
    const BlockId block = new_block(rule);
    const Op op = branch.shape.kind == Shape::Kind::node ? Op::field : Op::predecessor;
    for (std::uint32_t i = 0; i < arity_of(branch.shape, symbols_); ++i) {
      emit(block,
           {op, branch.first_part + i, static_cast<std::uint32_t>(branch.shape.value), i, {Operand::of_var(subject)}});
    }
    return block;
  }

  void select(const Task& task) {
    const Var subject = choose_subject(task.rows);
    Split split = split_rows(task.rows, subject, symbols_, function_, allowance_);
    Exit exit{Exit::Kind::select, {Operand::of_var(subject)}};
    for (Branch& branch : split.branches) {
      exit.shapes.push_back(branch.shape);
      exit.targets.push_back(case_block(subject, branch, no_rule));
      tasks_.push_back({exit.targets.back(), std::move(branch.rows), task.after_call});
    }
    exit.targets.push_back(new_block());
    tasks_.push_back({exit.targets.back(), std::move(split.otherwise), task.after_call});
    function_.blocks[task.block].exit = std::move(exit);
  }

  void attempt(Task task) {
    const Row row = std::move(task.rows[0]);
    const Rule& rule = system_.rules[row.rule];
    task.rows.erase(task.rows.begin());
    const BlockId block = task.block;
    function_.blocks[block].rule = row.rule;
    Attempt attempt{.block = block, .rest = std::move(task), .values = Environment(rule.variable_count)};
    bind(attempt, row);
    for (const Condition& condition : rule.conditions) {
      const Operand left = evaluate(attempt, condition.left);
      if (condition.kind == Condition::Kind::match) {
        match(attempt, left, condition.right);
      } else {
        require(attempt, left, evaluate(attempt, condition.right), condition.kind == Condition::Kind::equal);
      }
    }
    const Operand result = evaluate(attempt, rule.right);
    function_.blocks[attempt.block].exit = {Exit::Kind::result, {result}};
  }

  /// A block that goes on with the later rules. They are written again only if a new call is there to share.
  BlockId failure_block(Attempt& attempt) {
    if (!attempt.rest_block) {
      attempt.rest_block = attempt.rest.block = new_block();
      allowance_ -= std::ssize(attempt.rest.rows);
      if (allowance_ >= 0) tasks_.push_back(attempt.rest);
    }
    const BlockId block = new_block();
    go_to(block, *attempt.rest_block);
    return block;
  }

  void require(Attempt& attempt, Operand left, Operand right, bool equal) {
    const BlockId failure = failure_block(attempt);
    const BlockId success = new_block(function_.blocks[attempt.block].rule);
    function_.blocks[std::exchange(attempt.block, success)].exit = {
        Exit::Kind::if_equal, {left, right}, {equal ? success : failure, equal ? failure : success}};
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
    if (!value.is_var()) value = emit(attempt.block, {.op = Op::literal, .arguments = {value}});
    std::vector<Row> rows{Row{function_.blocks[attempt.block].rule}};
    rows[0].expect(value.var(), pattern.data());
    while (!rows[0].tests.empty()) {
      const Var subject = choose_subject(rows);
      std::ptrdiff_t one_row = 1;
      Branch branch = std::move(split_rows(rows, subject, symbols_, function_, one_row).branches[0]);
      const BlockId failure = failure_block(attempt);
      const BlockId success = case_block(subject, branch, rows[0].rule);
      function_.blocks[std::exchange(attempt.block, success)].exit = {
          Exit::Kind::select, {Operand::of_var(subject)}, {success, failure}, {branch.shape}};
      rows = std::move(branch.rows);
    }
    bind(attempt, rows[0]);
  }

  /// Writes the code for a term, arguments from left to right.
  Operand evaluate(Attempt& attempt, const FlatTerm& term) {
    std::vector<Operand> values;
    std::vector<std::size_t> open;  // Nodes whose arguments are not all done.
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

  Operand apply(Attempt& attempt, const FlatNode& node, std::vector<Operand> arguments) {
    const BlockId block = attempt.block;
    if (node.kind == FlatNode::Kind::variable) return *attempt.values[node.value];
    if (node.kind == FlatNode::Kind::unbound) return emit(block, {Op::unbound});
    if (node.kind == FlatNode::Kind::ground) return emit(block, {.op = Op::ground, .id = node.value});
    if (node.kind == FlatNode::Kind::symbol && module_.function_of[node.value]) {
      attempt.rest.after_call = true;
      attempt.rest_block.reset();
      return emit(block, {.op = Op::call, .id = *module_.function_of[node.value], .arguments = std::move(arguments)});
    }
    if (arguments.empty()) return Operand::of_word(immediate_of(node, symbols_));
    if (const auto family = symbols_[node.value].family) {
      return emit(block, {.op = Op::successor, .id = *family, .amount = 1, .arguments = std::move(arguments)});
    }
    return emit(block, {.op = Op::build, .id = node.value, .arguments = std::move(arguments)});
  }

  const RuleSystem& system_;
  const SymbolTable& symbols_;
  const Module& module_;
  Function& function_;
  std::vector<Task> tasks_;
  std::optional<BlockId> catch_all_block_;
  std::ptrdiff_t allowance_ = 0;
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

#include "engines/native/emit_function.hpp"

#include <algorithm>

#include "ir/analysis.hpp"

namespace pleach::internal::native {
namespace {

using namespace ir;

constexpr std::size_t max_nesting = 40;

/// In a block with more instructions than this, nodes are built by an out-of-line call.
constexpr std::size_t max_inline_block = 200;

/// A select with up to this many cases is written as comparisons, and one with more as a `switch`.
constexpr std::size_t few_cases = 2;

class BodyEmitter {
 public:
  BodyEmitter(const Module& module, const Function& function, bool quote_rules, Names& names, CppWriter& out)
      : module_(module),
        function_(function),
        loop_(module.loops[function.loop]),
        quote_rules_(quote_rules),
        names_(names),
        out_(out),
        has_label_(function.blocks.size()),
        is_declared_(function.var_count),
        is_distance_(function.var_count),
        numbers_(function.var_count),
        definitions_(definitions(function)),
        builders_(function.var_count) {
    for_each_instruction(function, [&](const Instruction& each) {
      if (each.cell) builders_[*each.cell] = &each;
    });
  }

  void run() {
    choose_labels();
    const bool has_labels = std::ranges::count(has_label_, true) > 0;
    if (has_labels) declare_crossing_variables();
    declare_slots();
    if (has_labels) out_.put("{");
    emit_from(entry_block, no_rule);
    for (const BlockId block : function_.blocks.ids().without_first()) {
      if (!has_label_[block]) continue;
      out_.put("}");
      out_.line("{}: {{", label(block));
      emit_from(block, no_rule);
    }
    if (has_labels) out_.put("}");
  }

 private:
  void choose_labels() {
    const Flow flow(function_);
    IdVector<BlockId, std::size_t> depth(function_.blocks.size());
    for (const BlockId block : depth.ids().without_first()) {
      const BlockId parent = flow.dominator(block);
      depth[block] = depth[parent] + (function_.blocks[parent].exit.targets.back() == block ? 0 : 1);
      has_label_[block] =
          flow.is_join(block) || depth[block] > max_nesting || !parameters_of(function_.blocks[block]).empty();
      if (has_label_[block]) depth[block] = 0;
    }
  }

  /// Declares at the top the variables that are live at a label, since a goto may not skip a declaration.
  void declare_crossing_variables() {
    const IdVector<BlockId, std::vector<Var>> live = live_on_entry(function_);
    for (const BlockId block : live.ids().without_first()) {
      if (!has_label_[block]) continue;
      for (const std::vector<Var>& vars : {live[block], parameters_of(function_.blocks[block])}) {
        for (const Var var : vars) {
          if (!function_.is_parameter(var) && !is_declared_[var]) out_.line("Word {};", name(var));
          is_declared_[var] = true;
        }
      }
    }
  }

  void declare_slots() {
    for (const Block& block : function_.blocks) {
      for (const Instruction& instruction : block.instructions) {
        if (instruction.op == Op::slot) out_.line("Word {}_content;", name(*instruction.result));
      }
    }
  }

  [[nodiscard]] std::string label(BlockId block) const {
    return formatted("rest{}_{}", index_of(block), names_.stem(function_));
  }

  std::string name(Var var) {
    if (function_.is_parameter(var)) return formatted("x{}", index_of(var));
    if (numbers_[var] == 0) numbers_[var] = ++named_;
    return formatted("v{}", numbers_[var]);
  }

  std::string value(Operand operand) {
    return operand.is_var() ? name(operand.var()) : names_.immediate(operand.word());
  }

  /// Returns the C++ for the operands, each with a comma before it. The one at index `open`, if any, is a hole.
  std::string values(std::span<const Operand> operands, std::optional<std::size_t> open = {}) {
    std::string text;
    for (std::size_t i = 0; i < operands.size(); ++i) text += ", " + (open == i ? "pending" : value(operands[i]));
    return text;
  }

  void define(Var var, const std::string& expression) {
    if (var == returned_) {
      returned_expression_ = expression;
      return;
    }
    out_.line("{}{} = {};", is_declared_[var] ? "" : "const Word ", name(var), expression);
  }

  /// Returns the variable that the block's last instruction defines, if the block returns it. It needs no C++ variable.
  static std::optional<Var> returned_at_once(const Block& block) {
    if (block.instructions.empty()) return std::nullopt;
    const Instruction& last = block.instructions.back();
    return last.op != Op::parameter && block.ends_with(last) ? last.result : std::nullopt;
  }

  /// Returns the text of a rule, or the source line of a site in a strategy, made safe for a C++ comment.
  [[nodiscard]] std::string quotation(RuleId rule) const {
    const Span& span = module_.program->rules[rule].span;
    if (!module_.program->has_strategies) return comment_text(span.text());
    constexpr std::size_t reach = 100;
    const std::string_view text = span.file->text;
    std::size_t start = span.offset;
    while (start > 0 && span.offset - start < reach && !is_line_break(text[start - 1])) --start;
    const std::string_view line = text.substr(text.find_first_not_of(" \t", start), 2 * reach);
    return comment_text(line.substr(0, line.find_first_of("\r\n")));
  }

  /// Writes block `id`, then its last target, and so on, at one level of nesting. Every path ends in a return or a
  /// goto. `quoted` is the rule whose text was last written as a comment.
  void emit_from(BlockId id, RuleId quoted) {
    for (;;) {
      const Block& block = function_.blocks[id];
      if (quote_rules_ && block.rule != no_rule && (quoted == no_rule || quotation(block.rule) != quotation(quoted))) {
        out_.line("// {}", quotation(block.rule));
        quoted = block.rule;
      }
      const RuleId rule = function_.rule_at(block);
      returned_ = returned_at_once(block);
      is_long_block_ = block.instructions.size() > max_inline_block;
      for (const Instruction& instruction : block.instructions) emit(instruction, rule);
      emit_exit(block, rule, quoted);
      if (block.exit.targets.empty()) return;
      id = block.exit.targets.back();
      if (has_label_[id]) return out_.line("goto {};", label(id));
    }
  }

  void emit_branch(const std::string& head, BlockId target, RuleId quoted) {
    out_.line("{} {{", head);
    emit_from_or_goto(target, quoted);
    out_.put("}");
  }

  /// Returns the C++ for the instruction's `amount`, times the iteration count in operand `index` if there is one.
  std::string amount(const Instruction& instruction, std::size_t index) {
    if (index >= instruction.arguments.size()) return std::to_string(instruction.amount);
    const Var var = instruction.arguments[index].var();
    const std::string steps = is_distance_[var] ? formatted("count_of({})", name(var)) : name(var);
    return instruction.amount == 1 ? steps : formatted("{} * {}", instruction.amount, steps);
  }

  /// Whether `build` makes a node of the symbol that its cell had, so that some words of the cell need no change.
  [[nodiscard]] bool is_update(const Instruction& build) const {
    return build.cell && !module_.program->has_strategies && definitions_[*build.cell]->id == build.id;
  }

  /// Whether argument `index` of `build`, which is_update(), is the one that its cell already holds.
  [[nodiscard]] bool is_unchanged(const Instruction& build, std::uint32_t index) const {
    const Operand argument = build.arguments[index];
    const Instruction* source = argument.is_var() ? definitions_[argument.var()] : nullptr;
    return source != nullptr && source->op == Op::field && source->amount == index &&
           source->arguments[0] == definitions_[*build.cell]->arguments[0];
  }

  std::string node(const Instruction& instruction, std::optional<std::size_t> open = {}) {
    if (is_update(instruction)) {
      const std::string cell = name(*instruction.cell);
      for (std::uint32_t i = 0; i < instruction.arguments.size(); ++i) {
        // The hole may keep a stale word: only a run that is abandoned leaves it unfilled.
        if (open != i && !is_unchanged(instruction, i))
          out_.line("slots_of({})[{}] = {};", cell, i, value(instruction.arguments[i]));
      }
      return formatted("word_of({})", cell);
    }
    const std::string parts = names_.symbol(instruction.symbol()) + values(instruction.arguments, open);
    return instruction.cell ? formatted("rebuild({}, {})", name(*instruction.cell), parts)
                            : formatted("{}(m, {})", is_long_block_ ? "build_out_of_line" : "build", parts);
  }

  std::string call(const Instruction& instruction) {
    const std::string text =
        formatted("{}(m{})", names_.function(module_.functions[instruction.callee()]), values(instruction.arguments));
    return instruction.keeps_frame ? formatted("non_tail({})", text) : text;
  }

  std::string with_deferred(const std::string& term, RuleId rule) {
    if (!loop_.deferred_family) return term;
    if (module_.relies_on_sorts() && !loop_.extends) return formatted("count_up(m, {}, deferred, {})", term, rule);
    return formatted("apply_deferred(m, {}, {}, deferred, {})", term, names_.family(*loop_.deferred_family), rule);
  }

  std::string successor(const Instruction& instruction, RuleId rule) {
    const std::string term = value(instruction.arguments[0]);
    if (module_.relies_on_sorts()) return formatted("count_up(m, {}, {}, {})", term, amount(instruction, 1), rule);
    return formatted("successors(m, {}, {}, {}, {})", term, names_.family(instruction.family()), amount(instruction, 1),
                     rule);
  }

  std::string packed(const Packing& packing, std::span<const Operand> parts) {
    std::string text = names_.immediate(packing.base);
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const BitField& field = packing.fields[i];
      const std::string part = value(parts[i]);
      text += formatted(" + placed({}, {}, {})",
                        field.may_overflow
                            ? formatted("at_most(m, {}, {:#x}, {})", part, field.zero + field.mask, field.chain)
                            : part,
                        field.zero, field.shift);
    }
    return text;
  }

  std::string entry(const Instruction& instruction) {
    const Table& table = module_.tables[instruction.table()];
    const std::string text =
        formatted("entry_of({}, {})", names_.table(instruction.table()), packed(table.index, instruction.arguments));
    return table.has_gaps ? formatted("checked_entry(m, {})", text) : text;
  }

  void emit(const Instruction& instruction, RuleId rule) {
    const std::string first = instruction.arguments.empty() ? "" : value(instruction.arguments[0]);
    const Var result = instruction.result.value_or(Var{});
    switch (instruction.op) {
      case Op::literal: return define(result, first);
      case Op::field: return define(result, formatted("field({}, {})", first, instruction.amount));
      case Op::predecessor:
        return define(result, module_.relies_on_sorts() ? formatted("count_down({}, 1)", first)
                                                        : formatted("predecessor({})", first));
      case Op::pack:
      case Op::join_bits: return define(result, packed(module_.packing_by(instruction), instruction.arguments));
      case Op::unpack:
      case Op::low_bits:
      case Op::high_bits: {
        const BitField field = module_.bits_taken_by(instruction);
        return define(result, formatted("unpacked({}, {}, {}, {:#x})", first, field.zero, field.shift, field.mask));
      }
      case Op::table_get: return define(result, entry(instruction));
      case Op::ground: return define(result, formatted("ground(m, {}, {})", index_of(instruction.ground()), rule));
      case Op::count_down:
        return define(result, is_distance_[instruction.arguments[1].var()] && instruction.amount == 1
                                  ? formatted("{} - {}", first, value(instruction.arguments[1]))
                                  : formatted("count_down({}, {})", first, amount(instruction, 1)));
      case Op::unbound: out_.line("m.unbound_variable(m, {});", rule); return define(result, "pending");
      case Op::build: return define(result, node(instruction));
      case Op::successor: return define(result, successor(instruction, rule));
      case Op::call: return define(result, call(instruction));
      case Op::returned: return define(result, formatted("m.results[{}]", instruction.amount));
      case Op::stuck:
        return define(result,
                      formatted("stuck(m, {}{})", names_.symbol(instruction.symbol()), values(instruction.arguments)));
      case Op::extend:
        out_.put("{");
        out_.line("const Word node = {};", node(instruction, instruction.amount));
        out_.line("*hole = {};", with_deferred("node", rule));
        out_.line("hole = slot_at(node, {});", instruction.amount);
        return out_.put("}");
      case Op::defer_successors:
        return out_.line("defer_successors(m, deferred, {}, {});", amount(instruction, 0), rule);
      case Op::poll: return out_.line("poll(m, {});", rule);
      case Op::retain: return out_.line("retain({});", first);
      case Op::drop: return out_.line("drop(m, {});", first);
      case Op::drop_successor: return out_.line("drop_successor(m, {});", first);
      case Op::drop_node: return emit_drop_node(instruction, first);
      case Op::memo_is_on: return define(result, formatted("memo_is_on(m, {})", index_of(instruction.memo())));
      case Op::memo_get:
        return define(result, formatted("with_memo(m.memo_get, m, {}{})", index_of(instruction.memo()),
                                        values(instruction.arguments)));
      case Op::memo_put:
        return out_.line("with_memo(m.memo_put, m, {}{});", index_of(instruction.memo()),
                         values(instruction.arguments));
      case Op::closure:
        out_.line("const Word {}_parts[] = {{reinterpret_cast<Word>({}), {}{}}};", name(result),
                  names_.function(module_.functions[instruction.callee()]), index_of(instruction.callee()),
                  values(instruction.arguments));
        return define(result, formatted("address_of({}_parts)", name(result)));
      case Op::captured: return define(result, formatted("captured({}, {})", first, instruction.amount));
      case Op::invoke: return define(result, formatted("invoke(m{})", values(instruction.arguments)));
      case Op::primitive:
        return define(result, names_.primitive_call(instruction.primitive(), values(instruction.arguments)));
      case Op::update: return define(result, formatted("update(m{})", values(instruction.arguments)));
      case Op::all: return define(result, traversal("all", instruction));
      case Op::one: return define(result, traversal("one", instruction));
      case Op::some: return define(result, traversal("some", instruction));
      case Op::slot: return define(result, formatted("open_slot({}_content)", name(result)));
      case Op::close_slot: return out_.line("close_slot(m, {});", first);
      case Op::load: return define(result, formatted("load({})", values(instruction.arguments).substr(2)));
      case Op::store: return out_.line("store(m{});", values(instruction.arguments));
      case Op::trace: return out_.line("trace(m, {}{});", instruction.site(), values(instruction.arguments));
      case Op::abort: return out_.line("m.abort(m, {}, {});", instruction.site(), first);
      case Op::parameter:
      case Op::keep_alive: return;
    }
  }

  std::string traversal(std::string_view kind, const Instruction& instruction) {
    return formatted("{}(m, {}, [&](Word child) {{ return {}(m, child{}); }})", kind, value(instruction.arguments[0]),
                     names_.function(module_.functions[instruction.callee()]),
                     values(std::span(instruction.arguments).subspan(1)));
  }

  void emit_drop_node(const Instruction& instruction, const std::string& term) {
    const auto slots = std::span(instruction.arguments).subspan(1);
    const std::string cell = instruction.result ? name(*instruction.result) : "";
    const bool may_be_decorated = module_.program->has_strategies;
    const std::string test = formatted("is_unshared{}({})", may_be_decorated ? "_and_plain" : "", term);
    if (instruction.result) out_.line("Node* {} = node_of({});", cell, term);
    if (instruction.result && std::ranges::count(slots, Operand::blank()) == 0) {
      out_.line("if (!{}) {{", test);
    } else {
      out_.line("if ({}) {{", test);
      for (std::size_t i = 0; i < slots.size(); ++i) {
        if (slots[i] == Operand::blank()) out_.line("drop(m, field({}, {}));", term, i);
      }
      if (!instruction.result) out_.line("free_cell(m, node_of({}), {});", term, slots.size());
      out_.put("} else {");
    }
    for (const Operand slot : slots) {
      if (slot.is_var()) out_.line("retain({});", value(slot));
    }
    out_.line("{}{});", may_be_decorated ? "drop(m, " : "unshare(", term);
    if (instruction.result) emit_fresh_cell(*builders_[*instruction.result]);
    out_.put("}");
  }

  /// Writes the code that gives `build` a cell when the node that it would have reused is shared.
  void emit_fresh_cell(const Instruction& build) {
    const std::string cell = name(*build.cell);
    if (!is_update(build)) return out_.line("{} = allocate(m, {});", cell, build.arguments.size());
    out_.line("{} = new_node(m, {}, {});", cell, names_.symbol(build.symbol()), build.arguments.size());
    for (std::uint32_t i = 0; i < build.arguments.size(); ++i) {
      if (is_unchanged(build, i)) out_.line("slots_of({})[{}] = {};", cell, i, value(build.arguments[i]));
    }
  }

  /// Writes a block's exit and the code of all its targets but the last. The caller writes that one next.
  void emit_exit(const Block& block, RuleId rule, RuleId quoted) {
    const Exit& exit = block.exit;
    switch (exit.kind) {
      case Exit::Kind::result:
        for (std::size_t i = 1; i < exit.arguments.size(); ++i) {
          if (!is_passed_on(block, i)) out_.line("m.results[{}] = {};", i, value(exit.arguments[i]));
        }
        return emit_result(with_deferred(returned_ ? returned_expression_ : value(exit.arguments[0]), rule));
      case Exit::Kind::jump: return emit_jump(exit);
      case Exit::Kind::interpret:
        return emit_result(with_deferred(formatted("interpret(m, {}, {}{})", &function_ - module_.functions.data(),
                                                   index_of(exit.resumed), values(exit.arguments)),
                                         rule));
      case Exit::Kind::fail: return out_.put("return no_term;");
      case Exit::Kind::give_up: return out_.put("give_up(m);");
      case Exit::Kind::go_to: return emit_assignments(exit);
      case Exit::Kind::if_failed:
        return emit_branch(formatted("if ({} == no_term)", value(exit.arguments[0])), exit.targets[0], quoted);
      case Exit::Kind::if_aborting: return emit_branch("if (m.is_aborting) [[unlikely]]", exit.targets[0], quoted);
      case Exit::Kind::select: return emit_select(exit, quoted);
      case Exit::Kind::if_equal: return emit_branch(formatted("if ({})", comparison(exit)), exit.targets[0], quoted);
      case Exit::Kind::leap: return emit_leap(exit, quoted);
    }
  }

  std::string comparison(const Exit& exit) {
    if (exit.compares_words) return formatted("{} == {}", value(exit.arguments[0]), value(exit.arguments[1]));
    if (module_.program->has_strategies) return formatted("equal(m{})", values(exit.arguments));
    return formatted("equal_plain{}(m{})", module_.relies_on_sorts() ? word_fields(exit) : "", values(exit.arguments));
  }

  /// If the terms that `exit` compares can be nodes of only one constructor, returns the indices of its fields that are
  /// immediates, as template arguments.
  [[nodiscard]] std::string word_fields(const Exit& exit) const {
    const Layouts& layouts = *module_.program->layouts;
    for (const Operand side : exit.arguments) {
      const Var var = side.var();
      const SortId sort = function_.is_parameter(var) ? function_.typing.arguments[index_of(var)]
                                                      : sort_of_result(module_, function_, *definitions_[var]);
      if (sort == no_sort || layouts.sorts[sort].compounds.empty()) continue;
      const SymbolId symbol = layouts.sorts[sort].compounds.back();
      if (layouts.has_no_node(symbol) || !layouts.is_only_node(symbol)) continue;
      std::string indices;
      for (std::uint32_t i = 0; i < module_.program->symbols[symbol].arity; ++i) {
        if (module_.program->holds_word(symbol, i)) indices += formatted(", {}", i);
      }
      return indices.empty() ? "" : formatted("<{}>", indices.substr(2));
    }
    return "";
  }

  void emit_assignments(const Exit& exit) {
    if (exit.arguments.empty()) return;
    const std::vector<Var> parameters = parameters_of(function_.blocks[exit.targets[0]]);
    for (std::size_t i = 0; i < parameters.size(); ++i)
      out_.line("{} = {};", name(parameters[i]), value(exit.arguments[i]));
  }

  void emit_result(const std::string& term) {
    if (!loop_.extends) return out_.line("return {};", term);
    out_.line("*hole = {};", term);
    out_.put("return result;");
  }

  void emit_jump(const Exit& exit) {
    std::vector<std::string> assignments;
    for (std::uint32_t i = 0; i < exit.arguments.size(); ++i) {
      const Operand argument = exit.arguments[i];
      const bool is_parameter = argument.is_var() && function_.is_parameter(argument.var());
      if (is_parameter && index_of(argument.var()) == i) continue;
      const bool is_overwritten = is_parameter && index_of(argument.var()) < i;
      if (is_overwritten) out_.line("const Word next{} = {};", i, value(argument));
      assignments.push_back(formatted("x{} = {};", i, is_overwritten ? formatted("next{}", i) : value(argument)));
    }
    for (const std::string& assignment : assignments) out_.put(assignment);
    out_.line("goto {};", jump_label(module_.functions[exit.callee], names_));
  }

  /// Returns C++ for a leap's number of iterations as a difference of two counter words. That is possible if just one
  /// counter falls, by 1 in each iteration, or if two do and have the same bound. Otherwise returns nothing.
  std::optional<std::string> distance(const Exit& leap) {
    const auto first = std::ranges::find(leap.bounds, 1U, &Bound::stride);
    if (first == leap.bounds.end() || first->floor == 0) return std::nullopt;
    std::vector<std::string> falling;
    for (std::size_t i = 0; i < leap.bounds.size(); ++i) {
      if (leap.bounds[i].stride == 0) continue;
      if (leap.bounds[i] != *first || falling.size() == 2) return std::nullopt;
      falling.push_back(value(leap.arguments[i]));
    }
    const std::string end = formatted("counter({}, {})", names_.family(first->family), first->floor - 1);
    return falling.size() == 1 ? formatted("{} - {}", falling[0], end)
                               : formatted("distance_of_lesser({}, {}, {})", falling[0], falling[1], end);
  }

  void emit_leap(const Exit& exit, RuleId quoted) {
    std::string test;
    std::string steps = "unbounded_steps";
    for (std::size_t i = 0; i < exit.bounds.size(); ++i) {
      const Bound& bound = exit.bounds[i];
      const std::string term = value(exit.arguments[i]);
      const std::string family = names_.family(bound.family);
      if (i > 0) test += " && ";
      test += module_.relies_on_sorts() ? formatted("{} >= counter({}, {})", term, family, bound.floor)
                                        : formatted("is_at_least({}, {}, {})", term, family, bound.floor);
      if (bound.stride > 0) steps = formatted("steps_within({}, {}, {}, {})", steps, term, bound.floor, bound.stride);
    }
    out_.line("if ({}) [[likely]] {{", test.empty() ? "true" : test);
    const std::optional<std::string> as_distance = distance(exit);
    is_distance_[exit.steps] = as_distance.has_value();
    define(exit.steps, as_distance.value_or(steps));
    emit_from_or_goto(exit.targets[0], quoted);
    out_.put("}");
  }

  void emit_from_or_goto(BlockId target, RuleId quoted) {
    if (has_label_[target]) return out_.line("goto {};", label(target));
    emit_from(target, quoted);
  }

  void emit_select(const Exit& exit, RuleId quoted) {
    // If constants may be wrapped in boxes, test for nodes first, so that they do not pay for the unboxing.
    if (exit.sees_through_boxes) emit_node_cases(exit, quoted);
    const auto immediates = static_cast<std::size_t>(std::ranges::count_if(exit.shapes, &Shape::is_immediate));
    if (exit.is_exhaustive() && immediates > 0 && exit.shapes.back().kind == Shape::Kind::node) {
      // One bit separates the immediates from the nodes, and then the last immediate needs no test.
      Exit among_immediates = exit;
      among_immediates.shapes.resize(immediates);
      among_immediates.targets.resize(immediates);
      out_.line("if (!is_node({})) {{", value(exit.arguments[0]));
      emit_select(among_immediates, quoted);
      emit_from_or_goto(among_immediates.targets.back(), quoted);
      out_.put("}");
    } else {
      emit_word_cases(exit, quoted);
      emit_packed_cases(exit, quoted);
    }
    if (!exit.sees_through_boxes) emit_node_cases(exit, quoted);
  }

  void emit_packed_cases(const Exit& exit, RuleId quoted) {
    const std::string subject = value(exit.arguments[0]);
    bool is_open = false;
    const bool is_table =
        std::ranges::count(exit.tested_shapes(), Shape::Kind::packed, &Shape::kind) > std::ptrdiff_t{few_cases};
    for (std::size_t i = 0; i < exit.tested_shapes().size(); ++i) {
      const auto [kind, example, mask] = exit.shapes[i];
      if (kind != Shape::Kind::packed) continue;
      if (is_table && !std::exchange(is_open, true)) {
        out_.line("switch (ordinal({} & {:#x}, {}, {})) {{", subject, mask, example & mask & detail::kind_mask,
                  detail::kind_bits);
      }
      emit_branch(is_table ? formatted("case {}:", example >> detail::kind_bits)
                           : formatted("if (has_tag({}, {}, {:#x}))", subject, names_.immediate(example), mask),
                  exit.targets[i], quoted);
    }
    if (is_open) out_.put("}");
  }

  void emit_word_cases(const Exit& exit, RuleId quoted) {
    const std::string subject = value(exit.arguments[0]);
    const std::string leaf = exit.sees_through_boxes ? formatted("leaf_in({})", subject) : subject;
    for (const WordGroup& group : word_groups(exit)) {
      const bool is_table = group.cases.size() > few_cases;
      if (is_table) out_.line("switch (ordinal({}, {}, {})) {{", leaf, group.first, group.shift);
      for (const std::size_t i : group.cases) {
        const std::string word = names_.immediate(exit.shapes[i].value);
        emit_branch(is_table ? formatted("case {} >> {}:", word, group.shift) : formatted("if ({} == {})", leaf, word),
                    exit.targets[i], quoted);
      }
      if (is_table) out_.put("}");
    }
  }

  void emit_node_cases(const Exit& exit, RuleId quoted) {
    const std::string subject = value(exit.arguments[0]);
    std::vector<std::size_t> nodes;
    for (std::size_t i = 0; i < exit.tested_shapes().size(); ++i) {
      if (exit.shapes[i].kind == Shape::Kind::node) nodes.push_back(i);
      if (exit.shapes[i].kind != Shape::Kind::successor) continue;
      const auto family = static_cast<FamilyId>(exit.shapes[i].value);
      const std::string successor = names_.symbol(module_.program->symbols.numerals()[family].successor);
      emit_branch(formatted("if (is_successor({}, {}, {}))", subject, names_.family(family), successor),
                  exit.targets[i], quoted);
    }

    const bool is_node = exit.is_exhaustive() && exit.shapes.back().kind == Shape::Kind::node;
    const std::string guard = is_node ? "" : formatted("if (is_node({})) ", subject);
    const bool is_table = nodes.size() > few_cases;
    if (is_table) out_.line("{}switch (symbol_of({})) {{", guard, subject);
    for (const std::size_t i : nodes) {
      const auto id = static_cast<SymbolId>(exit.shapes[i].value);
      const std::string symbol = names_.symbol(id);
      const bool is_only_node = module_.relies_on_sorts() && module_.program->layouts->is_only_node(id);
      const std::string test = is_only_node ? formatted("if (is_node({}))", subject)
                               : is_node    ? formatted("if (symbol_of({}) == {})", subject, symbol)
                                            : formatted("if (has_symbol({}, {}))", subject, symbol);
      emit_branch(is_table ? formatted("case {}:", symbol) : test, exit.targets[i], quoted);
    }
    if (is_table) out_.put("}");
  }

  const Module& module_;
  const Function& function_;
  const Loop& loop_;
  bool quote_rules_;
  Names& names_;
  CppWriter& out_;
  IdVector<BlockId, bool> has_label_;
  IdVector<Var, bool> is_declared_;
  IdVector<Var, bool> is_distance_;  // Whether the variable holds a leap's iteration count in the form from distance().
  IdVector<Var, std::uint32_t> numbers_;  // The N of each variable's C++ name `vN`, in order of appearance, or 0.
  IdVector<Var, const Instruction*> definitions_;
  IdVector<Var, const Instruction*> builders_;  // For each cell, the instruction that builds in it.
  std::uint32_t named_ = 0;
  bool is_long_block_ = false;
  std::optional<Var> returned_;
  std::string returned_expression_;
};

}  // namespace

void emit_body(const Module& module, const Function& function, bool quote_rules, Names& names, CppWriter& out) {
  BodyEmitter(module, function, quote_rules, names, out).run();
}

std::string jump_label(const Function& function, const Names& names) { return "again_" + names.stem(function); }

}  // namespace pleach::internal::native

// Digits: a recursion over one or two chains (see choose_layouts.cpp) takes several digits in each step, by a table.
//
// A rule for each digit branches on data that no processor can predict. So the function is evaluated at compile time
// for each value of the first few digits, with the rest unknown. That yields some digits of the result, and the calls
// that remain to be made on the rest. There are usually few *forms* of such calls, as in `add` with and without a
// carry. The table gives the form and the digits, and one branch takes the place of many.
//
// The rules stay as they are for chains with fewer digits, and for the entries that have no form.
#include <algorithm>

#include "ir/builder.hpp"
#include "ir/descent.hpp"
#include "ir/passes/digit_evaluator.hpp"
#include "ir/passes/passes.hpp"

namespace pleach::internal::ir {
namespace {

constexpr unsigned window_bits = 4;  // How much of each chain is in the index.
constexpr unsigned max_digit_index_bits = 10;
constexpr std::size_t no_form = 15;  // A table has at most this many forms.

/// Returns `value` without what a table can supply: its digits and its constants.
PartlyKnown form_of(PartlyKnown value) {
  value.digits = 0;
  for (Step& step : value.rest) step.value = step.kind == Step::Kind::constant ? 0 : step.value;
  return value;
}

struct DigitTable {
  FunctionId function;
  Packing index{detail::integer(0)};
  std::vector<bool> is_chain = {};        // For each parameter.
  std::vector<PartlyKnown> forms = {};    // As from form_of().
  std::vector<std::size_t> form_at = {};  // For each index, one of `forms`, or no_form.
  std::vector<PartlyKnown> results = {};  // For each index.
};

/// Lays out the index of a table for the function, and returns its bits. Returns nothing if there are too many, or if
/// the table would take only one digit at a time.
std::optional<unsigned> lay_out_index(const Module& module, DigitTable& table) {
  const Layouts& layouts = *module.program->layouts;
  unsigned bits = 0;
  for (const SortId id : module.functions[table.function].typing.arguments) {
    const SortLayout& sort = layouts.sorts[id];
    const bool is_chain = sort.kind == SortLayout::Kind::chain;
    const unsigned own = is_chain ? window_bits : sort.bits;
    if (!sort.is_packed() || bits + own > max_digit_index_bits) return std::nullopt;
    if (is_chain && 2 * digit_bits(layouts, id) > window_bits) return std::nullopt;
    table.index.fields.push_back(SortLayout().field_at(std::exchange(bits, bits + own), own));
    table.is_chain.push_back(is_chain);
  }
  return std::ranges::count(table.is_chain, true) > 0 ? std::optional(bits) : std::nullopt;
}

std::optional<DigitTable> evaluate_table(const Module& module, FunctionId id, DigitEvaluator& evaluator) {
  DigitTable table{id};
  const std::optional<unsigned> bits = lay_out_index(module, table);
  if (!bits) return std::nullopt;
  const std::size_t size = std::size_t{1} << *bits;
  std::size_t gaps = 0;
  for (std::size_t index = 0; index < size; ++index) {
    std::vector<PartlyKnown> arguments;
    for (const BitField& field : table.index.fields) {
      const Word word = field.taken_from(detail::integer(static_cast<std::int64_t>(index)));
      const PartlyKnown chain{{{Step::Kind::rest, arguments.size()}}, word >> detail::kind_bits, window_bits};
      arguments.push_back(table.is_chain[arguments.size()] ? chain : PartlyKnown::constant(word));
    }
    const std::optional<PartlyKnown> result = evaluator.result_of(id, arguments);
    std::size_t form = no_form;
    if (result) {
      const PartlyKnown wanted = form_of(*result);
      const auto is_wanted = [&](const PartlyKnown& each) {
        return each.bits == wanted.bits && each.rest == wanted.rest;
      };
      form = static_cast<std::size_t>(std::ranges::find_if(table.forms, is_wanted) - table.forms.begin());
      if (form == table.forms.size() && form != no_form) table.forms.push_back(wanted);
    }
    if ((form == no_form && ++gaps > size / 4) || evaluator.is_exhausted()) return std::nullopt;
    table.form_at.push_back(form);
    table.results.push_back(result.value_or(PartlyKnown()));
  }
  return table;
}

class TableWriter {
 public:
  TableWriter(Module& module, const DigitTable& table)
      : module_(module), table_(table), function_(module.functions[table.function]), code_(function_) {}

  void run() {
    const BlockId rules = code_.split_at(0);
    const auto otherwise_rules = [&](BlockId block) {
      code_.move_to(block);
      code_.go_to(rules);
    };
    for (const Operand parameter : code_.parameters()) {
      if (!table_.is_chain[index_of(parameter.var())]) {
        rests_.push_back(parameter);
        continue;
      }
      rests_.push_back(code_.define({.op = Op::high_bits, .amount = window_bits, .arguments = {parameter}}));
      const std::vector<BlockId> is_short = code_.branch({Exit::Kind::select, {rests_.back()}, {}, {number(0)}});
      otherwise_rules(is_short[0]);
      code_.move_to(is_short[1]);
    }
    for (const Operand parameter : code_.parameters()) {
      const bool is_chain = table_.is_chain[index_of(parameter.var())];
      index_.push_back(is_chain ? code_.define({.op = Op::low_bits, .amount = window_bits, .arguments = {parameter}})
                                : parameter);
    }

    const bool has_gaps = std::ranges::count(table_.form_at, no_form) > 0;
    std::vector<BlockId> cases{code_.current()};
    if (table_.forms.size() > 1 || has_gaps) {
      Exit select{Exit::Kind::select, {look_up([&](std::size_t at) { return number(table_.form_at[at]).value; })}};
      for (std::size_t form = 0; form < table_.forms.size(); ++form) select.shapes.push_back(number(form));
      cases = code_.branch(std::move(select), table_.forms.size() + (has_gaps ? 1 : 0));
    }
    for (std::size_t form = 0; form < table_.forms.size(); ++form) {
      code_.move_to(cases[form]);
      write_form(form);
    }
    if (has_gaps) otherwise_rules(cases.back());
    sort_blocks(function_);
    simplify(module_, function_);  // A form may have one call several times.
  }

 private:
  static Shape number(Word value) { return {Shape::Kind::word, detail::integer(static_cast<std::int64_t>(value))}; }

  /// Writes a look-up in a new table, whose entry at each index is `entry_at(index)`. An entry of no_term is never
  /// used.
  template <typename EntryAt>
  Operand look_up(const EntryAt& entry_at) {
    Table table{table_.index, {}, false, {std::vector(index_.size(), no_sort)}};
    for (std::size_t at = 0; at < table_.results.size(); ++at) table.results.push_back(entry_at(at));
    const Word first = std::ranges::max(table.results);
    if (std::ranges::all_of(table.results, [&](Word each) { return each == first || each == detail::no_term; })) {
      return Operand::of_word(first);
    }
    return code_.define({.op = Op::table_get, .id = module_.tables.add(std::move(table)), .arguments = index_});
  }

  void write_form(std::size_t form) {
    const auto look_up_part = [&](const auto& part_of) {
      return look_up(
          [&](std::size_t at) { return table_.form_at[at] == form ? part_of(table_.results[at]) : detail::no_term; });
    };
    const auto& [steps, digits, bits] = table_.forms[form];
    Operands stack;
    for (std::size_t i = 0; i < steps.size(); ++i) {
      if (steps[i].kind == Step::Kind::constant) {
        stack.push_back(look_up_part([&](const PartlyKnown& result) { return result.rest[i].value; }));
      } else if (steps[i].kind == Step::Kind::rest) {
        stack.push_back(rests_[steps[i].value]);
      } else {
        const auto callee = static_cast<FunctionId>(steps[i].value);
        const auto first = stack.end() - module_.functions[callee].arity();
        const Operand result = code_.define({.op = Op::call, .id = callee, .arguments = {first, stack.end()}});
        stack.erase(first, stack.end());
        stack.push_back(result);
      }
    }
    if (bits == 0) return code_.return_value(stack[0]);
    const Operand low = look_up_part([](const PartlyKnown& result) { return number(result.digits).value; });
    const SymbolId digit = module_.program->layouts->sorts[function_.typing.result].compounds[0];
    code_.return_value(code_.define({.op = Op::join_bits, .id = digit, .amount = bits, .arguments = {stack[0], low}}));
  }

  Module& module_;
  const DigitTable& table_;
  Function& function_;
  Builder code_;
  Operands rests_;  // For each parameter that is a chain, its digits beyond those in the index.
  Operands index_;
};

}  // namespace

void tabulate_digits(Module& module) {
  const IdVector<FunctionId, bool> terminates = terminating_functions(module);
  const CallGraph graph = call_graph(module);
  DigitEvaluator evaluator(module);
  std::vector<DigitTable> tables;
  for (const std::vector<FunctionId>& cycle : CallComponents(graph).members) {
    const bool recurs = cycle.size() > 1 || std::ranges::count(graph[cycle[0]], cycle[0]) > 0;
    for (const FunctionId id : cycle) {
      if (!recurs || !terminates[id] || !module.is_word(module.functions[id].typing.result)) continue;
      if (std::optional<DigitTable> table = evaluate_table(module, id, evaluator)) tables.push_back(std::move(*table));
    }
  }
  for (const DigitTable& table : tables) TableWriter(module, table).run();
}

}  // namespace pleach::internal::ir

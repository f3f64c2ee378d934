#include "trs/program_term.hpp"

namespace pleach::internal::trs {
namespace {

constexpr std::string_view if_equal_name = "@ifeq";
constexpr std::string_view if_unequal_name = "@ifne";

}  // namespace

bool is_part_of_encoding(std::string_view name, std::uint32_t arity) {
  if (arity == 0) return name == rules_end_name;
  return arity == 3 && (name == rule_link_name || name == if_equal_name || name == if_unequal_name);
}

std::vector<SyntaxRule> rules_of_term(SyntaxView term, const Source& source) {
  const auto accept = [&](std::string_view name, std::uint32_t arity) {
    if (term[0].arity != arity || name_of(term[0], *source) != name) return false;
    term = term.subspan(1);
    return true;
  };
  std::vector<SyntaxRule> rules;
  while (!accept(rules_end_name, 0)) {
    if (!accept(rule_link_name, 3)) {
      throw Error(
          error(Code::syntax, span_of(term[0], source), "expected `rl(left,right,rest)` or `eor` in a program's term"));
    }
    SyntaxRule& rule = rules.emplace_back(SyntaxRule{take_subterm(term), {}, {}, {}});
    for (;;) {
      const bool is_equal = accept(if_equal_name, 3);
      if (!is_equal && !accept(if_unequal_name, 3)) break;
      rule.conditions.push_back({is_equal ? ir::Condition::Kind::equal : ir::Condition::Kind::unequal,
                                 take_subterm(term), take_subterm(term)});
    }
    rule.right = take_subterm(term);
    rule.span = {source, rule.left[0].offset,
                 rule.right.back().offset + rule.right.back().length - rule.left[0].offset};
  }
  return rules;
}

void ProgramTermBuilder::add(const std::vector<SyntaxRule>& rules, Resolver& resolver) {
  const auto append = [&](const SyntaxTerm& side) {
    const FlatTerm resolved = resolver.subject(side);
    term_.insert(term_.end(), resolved.begin(), resolved.end());
  };
  for (const SyntaxRule& rule : rules) {
    term_.push_back(symbol_node(symbols_.intern(rule_link_name, 3)));
    append(rule.left);
    for (const SyntaxCondition& condition : rule.conditions) {
      const bool is_equal = condition.kind == ir::Condition::Kind::equal;
      term_.push_back(symbol_node(symbols_.intern(is_equal ? if_equal_name : if_unequal_name, 3)));
      append(condition.left);
      append(condition.right);
    }
    append(rule.right);
  }
}

FlatTerm ProgramTermBuilder::finish() && {
  term_.push_back(symbol_node(symbols_.intern(rules_end_name, 0)));
  measure(term_, symbols_);
  return std::move(term_);
}

void print_as_rules(Word term, const SymbolTable& symbols, Output& output) {
  using detail::field;
  const auto is = [&](Word part, std::string_view name) {
    const auto symbol = symbols.find(name, 3);
    return symbol && detail::has_symbol(part, *symbol);
  };
  Word last = term;
  while (is(last, rule_link_name)) last = field(last, 2);
  if (const auto end = symbols.find(rules_end_name, 0); !end || last != symbols.constant(*end)) {
    throw Error(error(Code::usage, {}, "the result is not a program").note("a program is rl(left,right,rl(...,eor))"));
  }

  TrsPrinter printer(symbols, output);
  for (; term != last; term = field(term, 2)) {
    std::vector<Word> conditions;
    Word right = field(term, 1);
    for (; is(right, if_equal_name) || is(right, if_unequal_name); right = field(right, 2)) conditions.push_back(right);
    printer.print(field(term, 0));
    output.put(" = ");
    printer.print(right);
    for (const Word& condition : conditions) {
      output.put(&condition == conditions.data() ? " if " : ", ");
      printer.print(field(condition, 0));
      output.put(is(condition, if_equal_name) ? " = " : " <> ");
      printer.print(field(condition, 1));
    }
    output.put(";\n");
  }
}

}  // namespace pleach::internal::trs

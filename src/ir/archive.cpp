#include "ir/archive.hpp"

#include <xxhash.h>

#include <bit>

#include "runtime/signature.hpp"
#include "sdf/language.hpp"

namespace pleach::internal {

void transfer(Archive& archive, FlatNode& value) {
  auto& [kind, family, number, size] = value;
  archive(kind, family, number, size);
}

void transfer(Archive& archive, Numeral& value) {
  auto& [zero, successor] = value;
  archive(zero, successor);
}

void transfer(Archive& archive, Typing& value) {
  auto& [arguments, result, is_constructor] = value;
  archive(arguments, result, is_constructor);
}

void transfer(Archive& archive, BitField& value) {
  auto& [zero, mask, shift, may_overflow, chain] = value;
  archive(zero, mask, shift, may_overflow, chain);
}

void transfer(Archive& archive, Packing& value) {
  auto& [base, fields] = value;
  archive(base, fields);
}

void transfer(Archive& archive, SortLayout& value) {
  auto& [kind, constants, compounds, bits, zero, low_bit, tag_bits, first_tag, needs_unpacking] = value;
  archive(kind, constants, compounds, bits, zero, low_bit, tag_bits, first_tag, needs_unpacking);
}

void transfer(Archive& archive, Layouts& value) {
  auto& [typings, sorts, packings] = value;
  archive(typings, sorts, packings);
}

void transfer(Archive& archive, RuleSite& value) {
  auto& [name, span, caller, is_in_library, is_hidden] = value;
  archive(name, span, caller, is_in_library, is_hidden);
}

void transfer(Archive& archive, Sort& value) {
  auto& [name, arguments] = value;
  archive(name, arguments);
}

void transfer(Archive& archive, Signature::Constructor& value) {
  auto& [name, arguments, result] = value;
  archive(name, arguments, result);
}

void transfer(Archive& archive, Signature& value) {
  auto& [constructors] = value;
  archive(constructors);
}

void transfer(Archive& archive, SymbolTable& symbols) {
  SymbolId count = symbols.size();
  archive(count);
  for (SymbolId id = builtin::count; id < count; ++id) {
    if (archive.is_reading()) {
      Symbol symbol{};
      archive(symbol.name, symbol.arity);
      symbols.intern(symbol.name, symbol.arity);
    } else {
      archive(symbols[id].name, symbols[id].arity);
    }
  }
  std::vector<Numeral> numerals = symbols.numerals();
  archive(numerals);
  for (std::size_t i = symbols.numerals().size(); i < numerals.size(); ++i) symbols.add_numeral(numerals[i]);
}

void transfer(Archive& archive, Literal& literal) {
  std::size_t kind = literal.index();
  archive(kind);
  if (archive.is_reading()) literal = std::array<Literal, 3>{std::int64_t{}, 0.0, std::string()}.at(kind);
  if (auto* integer = std::get_if<std::int64_t>(&literal)) archive(*integer);
  if (auto* text = std::get_if<std::string>(&literal)) archive(*text);
  if (auto* real = std::get_if<double>(&literal)) {
    auto bits = std::bit_cast<std::uint64_t>(*real);
    archive(bits);
    if (archive.is_reading()) *real = std::bit_cast<double>(bits);
  }
}

void transfer(Archive& archive, Program& value) {
  auto& [symbols, has_rules, grounds, rules, memo_arities, layouts, detail, watched, has_strategies, literals,
         primitives, signature, grammars] = value;
  archive(symbols, has_rules, grounds, rules, memo_arities, layouts, has_strategies, literals, primitives, signature);
  archive(grammars.all, grammars.has_own, grammars.start_sort);
}

namespace ir {

void transfer(Archive& archive, Operand& operand) {
  Word bits = operand.word();
  archive(bits);
  if (archive.is_reading()) operand = Operand::of_word(bits);
}

void transfer(Archive& archive, EntityId& id) {
  EntityId::Kind kind = id.kind();
  std::uint32_t index = id.index(kind);
  archive(kind, index);
  if (archive.is_reading()) id = {kind, index};
}

void transfer(Archive& archive, Instruction& value) {
  auto& [op, result, id, amount, arguments, cell, keeps_frame] = value;
  archive(op, result, id, amount, arguments, cell, keeps_frame);
}

void transfer(Archive& archive, Shape& value) {
  auto& [kind, word, mask] = value;
  archive(kind, word, mask);
}

void transfer(Archive& archive, Bound& value) {
  auto& [family, floor, stride] = value;
  archive(family, floor, stride);
}

void transfer(Archive& archive, Exit& value) {
  auto& [kind, arguments, targets, shapes, bounds, callee, steps, resumed, sees_through_boxes, compares_words] = value;
  archive(kind, arguments, targets, shapes, bounds, callee, steps, resumed, sees_through_boxes, compares_words);
}

void transfer(Archive& archive, Block& value) {
  auto& [instructions, exit, rule, is_committed] = value;
  archive(instructions, exit, rule, is_committed);
}

void transfer(Archive& archive, Function& value) {
  auto& [name, symbol, first_rule, owns, blocks, var_count, loop, has_fixed_ownership, is_pure, serves_memo, is_gate,
         typing, lent, tuple] = value;
  archive(name, symbol, first_rule, owns, blocks, var_count, loop, has_fixed_ownership, is_pure, serves_memo, is_gate,
          typing, lent, tuple);
}

void transfer(Archive& archive, Loop& value) {
  auto& [members, extends, deferred_family] = value;
  archive(members, extends, deferred_family);
}

void transfer(Archive& archive, Table& value) {
  auto& [index, results, has_gaps, typing] = value;
  archive(index, results, has_gaps, typing);
}

void transfer(Archive& archive, Module& value) {
  auto& [program, functions, loops, function_of, may_abort, tables, fingerprint, counts_references] = value;
  // The fingerprint is stored too, so that a warm start need not compute it.
  std::optional<std::uint64_t> known = archive.is_reading() ? 0 : fingerprint_of(value);
  archive(program, functions, loops, function_of, may_abort, tables, known, counts_references);
  if (archive.is_reading()) fingerprint = known;
}

void transfer(Archive& archive, Condition& value) {
  auto& [kind, left, right] = value;
  archive(kind, left, right);
}

void transfer(Archive& archive, Rule& value) {
  auto& [left, right, conditions, variable_count, span, left_names, condition_spans] = value;
  archive(left, right, conditions, variable_count, span, left_names, condition_spans);
}

void transfer(Archive& archive, RuleSystem& value) {
  auto& [symbols, rules, declared_numerals, typings] = value;
  archive(symbols, rules, declared_numerals, typings);
}

std::uint64_t fingerprint_of(const Module& module) {
  if (module.fingerprint) return *module.fingerprint;
  const Program& program = *module.program;
  Archive archive;
  archive(module.functions, module.loops, module.tables, program.symbols, program.has_rules, program.layouts,
          program.memo_arities, program.primitives, program.has_strategies, program.grounds.size(),
          program.rules.size());
  return XXH3_64bits(archive.written().data(), archive.written().size());
}

}  // namespace ir
}  // namespace pleach::internal

#include "ir/passes/digit_evaluator.hpp"

#include <algorithm>
#include <boost/container/small_vector.hpp>

#include "ir/descent.hpp"

namespace pleach::internal::ir {
namespace {

using FewWords = boost::container::small_vector<Word, 8>;

constexpr unsigned max_evaluation_depth = 40;
constexpr std::size_t max_evaluated_variables = 200;
constexpr unsigned max_known_bits = 24;

/// The word of a chain that has the known digits of `value`, and zeros for the others.
Word known_word(const PartlyKnown& value) { return detail::integer(static_cast<std::int64_t>(value.digits)); }

/// Returns a call that is still to be made, or nothing if it cannot be written as Steps.
std::optional<PartlyKnown> pending_call(FunctionId callee, std::span<const PartlyKnown> arguments) {
  Steps steps;
  for (const PartlyKnown& argument : arguments) {
    if (argument.bits > 0 || steps.size() + argument.rest.size() >= Steps::static_capacity) return std::nullopt;
    steps.insert(steps.end(), argument.rest.begin(), argument.rest.end());
  }
  steps.push_back({Step::Kind::call, index_of(callee)});
  return PartlyKnown{steps};
}

std::optional<std::size_t> edge_taken(const Exit& exit, std::span<const PartlyKnown> operands) {
  if (exit.kind == Exit::Kind::go_to) return operands.empty() ? std::optional(0) : std::nullopt;
  if (exit.kind == Exit::Kind::select && operands[0].bits > 0) return edge_for_packed(exit, known_word(operands[0]));
  if (operands.empty() || !std::ranges::all_of(operands, &PartlyKnown::is_constant)) return std::nullopt;
  if (exit.kind == Exit::Kind::select) return edge_for(exit, operands[0].rest[0].value);
  return operands[0].rest == operands[1].rest ? 0 : 1;
}

}  // namespace

unsigned digit_bits(const Layouts& layouts, SortId chain) {
  const SymbolId digit = layouts.sorts[chain].compounds[0];
  const std::vector<SortId>& arguments = layouts.typings[digit].arguments;
  const auto rest = static_cast<std::size_t>(std::ranges::find(arguments, chain) - arguments.begin());
  return static_cast<unsigned>(layouts.packings[digit].fields[rest].shift);
}

DigitEvaluator::DigitEvaluator(const Module& module)
    : module_(module), is_partial_(partial_functions(module)), frames_(max_evaluation_depth) {}

std::optional<PartlyKnown> DigitEvaluator::result_of(FunctionId function, std::span<const PartlyKnown> arguments) {
  required_.clear();
  const std::optional<PartlyKnown> result = evaluate(function, arguments, 0);
  const auto is_kept = [&](const Steps& call) {
    return std::search(result->rest.begin(), result->rest.end(), call.begin(), call.end()) != result->rest.end();
  };
  return result && std::ranges::all_of(required_, is_kept) ? result : std::nullopt;
}

std::optional<PartlyKnown> DigitEvaluator::evaluate(FunctionId id, std::span<const PartlyKnown> arguments,
                                                    unsigned depth) {
  const Function& function = module_.functions[id];
  if (depth == max_evaluation_depth || function.var_count > max_evaluated_variables) return std::nullopt;
  IdVector<Var, PartlyKnown>& values = frames_[depth].values;
  if (values.size() < function.var_count) values.resize(function.var_count);
  std::ranges::copy(arguments, values.begin());
  std::vector<PartlyKnown>& operands = frames_[depth].operands;
  const auto read = [&](const Operands& all) {
    operands.clear();
    for (const Operand each : all) {
      if (each.is_var()) {
        operands.push_back(values[each.var()]);
      } else {
        operands.push_back(PartlyKnown::constant(each.word()));
      }
    }
  };
  for (const Block* block = function.blocks.data(); !is_exhausted();) {
    steps_left_ -= std::min(steps_left_, 1 + block->instructions.size());
    for (const Instruction& instruction : block->instructions) {
      read(instruction.arguments);
      const std::optional<PartlyKnown> result = evaluate(instruction, operands, depth);
      if (!result) return std::nullopt;
      values[*instruction.result] = *result;
    }
    read(block->exit.arguments);
    if (block->exit.kind == Exit::Kind::result) return operands[0];
    const std::optional<std::size_t> edge = edge_taken(block->exit, operands);
    if (!edge) return std::nullopt;
    block = &function.blocks[block->exit.targets[*edge]];
  }
  return std::nullopt;
}

std::optional<PartlyKnown> DigitEvaluator::evaluate(const Instruction& instruction, std::vector<PartlyKnown>& operands,
                                                    unsigned depth) {
  switch (instruction.op) {
    case Op::literal: return operands[0];
    case Op::pack: return pack(instruction, operands);
    case Op::unpack: return unpack(instruction, operands[0]);
    case Op::call: {
      if (!module_.is_word(module_.functions[instruction.callee()].typing.result)) return std::nullopt;
      const std::size_t earlier = required_.size();
      std::optional<PartlyKnown> result = evaluate(instruction.callee(), operands, depth + 1);
      if (result) return result;
      required_.resize(earlier);
      result = pending_call(instruction.callee(), operands);
      if (result && is_partial_[instruction.callee()]) required_.push_back(result->rest);
      return result;
    }
    case Op::table_get: {
      if (!std::ranges::all_of(operands, &PartlyKnown::is_constant)) return std::nullopt;
      FewWords words;
      for (const PartlyKnown& each : operands) words.push_back(each.rest[0].value);
      const Word entry = module_.tables[instruction.table()].at({words.data(), words.size()});
      return entry != detail::no_term ? std::optional(PartlyKnown::constant(entry)) : std::nullopt;
    }
    default: return std::nullopt;
  }
}

std::optional<PartlyKnown> DigitEvaluator::pack(const Instruction& instruction,
                                                std::vector<PartlyKnown>& operands) const {
  const Layouts& layouts = *module_.program->layouts;
  const Typing& typing = layouts.typings[instruction.symbol()];
  std::optional<PartlyKnown> rest;
  FewWords words;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    words.push_back(operands[i].is_constant() ? operands[i].rest[0].value : known_word(operands[i]));
    if (operands[i].is_constant()) continue;
    if (typing.arguments[i] != typing.result) return std::nullopt;
    rest = operands[i];
  }
  const Word word = module_.packing(instruction.symbol()).pack({words.data(), words.size()});
  if (word == detail::no_term || (rest && rest->bits > max_known_bits)) return std::nullopt;
  if (!rest) return PartlyKnown::constant(word);
  return PartlyKnown{rest->rest, word >> detail::kind_bits, rest->bits + digit_bits(layouts, typing.result)};
}

std::optional<PartlyKnown> DigitEvaluator::unpack(const Instruction& instruction, PartlyKnown whole) const {
  const BitField field = module_.bits_taken_by(instruction);
  if (whole.is_constant()) return PartlyKnown::constant(field.taken_from(whole.rest[0].value));
  if (whole.bits == 0) return std::nullopt;
  const Typing& typing = module_.program->layouts->typings[instruction.symbol()];
  if (typing.arguments[instruction.amount] != typing.result)
    return PartlyKnown::constant(field.taken_from(known_word(whole)));
  whole.digits >>= field.shift;
  whole.bits -= static_cast<unsigned>(field.shift);
  return whole;
}

}  // namespace pleach::internal::ir

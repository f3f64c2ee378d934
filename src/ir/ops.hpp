// The signature of each operation: what the printer, the verifier and the ownership pass must agree on.
#pragma once

#include <string_view>

#include "ir/ir.hpp"

namespace pleach::internal::ir {

/// The kinds of thing that Instruction::id can refer to.
enum class Entity : std::uint8_t { none, symbol, family, site, function, table, memo, primitive, ground };

struct OpSignature {
  enum class Result : std::uint8_t { none, always, optional };
  static constexpr std::uint32_t any_number = ~std::uint32_t{0};

  std::string_view name;
  Entity entity;
  std::uint32_t min_operands;
  std::uint32_t max_operands;
  Result result;
};

[[nodiscard]] OpSignature signature_of(Op op);

/// Whether the instruction's `id` has the type that its operation needs, and names something that exists.
[[nodiscard]] bool has_valid_id(const Module& module, const Instruction& instruction);

/// Whether the instruction takes over a reference to its operand at `index`. Otherwise it only borrows the operand.
[[nodiscard]] bool consumes(const Module& module, const Instruction& instruction, std::size_t index);
[[nodiscard]] bool consumes(const Module& module, const Exit& exit, std::size_t index);

}  // namespace pleach::internal::ir

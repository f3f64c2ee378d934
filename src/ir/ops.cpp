#include "ir/ops.hpp"

namespace pleach::internal::ir {

OpSignature signature_of(Op op) {
  using enum OpSignature::Result;
  constexpr std::uint32_t many = OpSignature::any_number;
  switch (op) {
    case Op::literal: return {"literal", Entity::none, 1, 1, always};
    case Op::field: return {"field", Entity::symbol, 1, 1, always};
    case Op::predecessor: return {"predecessor", Entity::family, 1, 1, always};
    case Op::ground: return {"ground", Entity::ground, 0, 0, always};
    case Op::count_down: return {"count_down", Entity::family, 2, 2, always};
    case Op::unbound: return {"unbound", Entity::none, 0, 0, always};
    case Op::closure: return {"closure", Entity::function, 0, many, always};
    case Op::memo_is_on: return {"memo_is_on", Entity::memo, 0, 0, always};
    case Op::captured: return {"captured", Entity::none, 1, 1, always};
    case Op::pack: return {"pack", Entity::symbol, 1, many, always};
    case Op::unpack: return {"unpack", Entity::symbol, 1, 1, always};
    case Op::low_bits: return {"low_bits", Entity::none, 1, 1, always};
    case Op::high_bits: return {"high_bits", Entity::none, 1, 1, always};
    case Op::join_bits: return {"join_bits", Entity::symbol, 2, 2, always};
    case Op::table_get: return {"table_get", Entity::table, 0, many, always};
    case Op::build: return {"build", Entity::symbol, 1, many, always};
    case Op::successor: return {"successor", Entity::family, 1, 2, always};
    case Op::call: return {"call", Entity::function, 0, many, always};
    case Op::stuck: return {"stuck", Entity::symbol, 1, many, always};
    case Op::returned: return {"returned", Entity::symbol, 1, 1, always};
    case Op::parameter: return {"parameter", Entity::none, 0, 0, always};
    case Op::update: return {"update", Entity::none, 2, many, always};
    case Op::slot: return {"slot", Entity::none, 0, 0, always};
    case Op::load: return {"load", Entity::none, 1, 2, always};
    case Op::invoke: return {"invoke", Entity::none, 2, many, always};
    case Op::primitive: return {"primitive", Entity::primitive, 0, many, always};
    case Op::memo_get: return {"memo_get", Entity::memo, 0, many, always};
    case Op::all: return {"all", Entity::function, 1, many, always};
    case Op::one: return {"one", Entity::function, 1, many, always};
    case Op::some: return {"some", Entity::function, 1, many, always};
    case Op::store: return {"store", Entity::none, 2, 2, none};
    case Op::keep_alive: return {"keep_alive", Entity::none, 1, many, none};
    case Op::memo_put: return {"memo_put", Entity::memo, 1, many, none};
    case Op::trace: return {"trace", Entity::site, 0, 1, none};
    case Op::abort: return {"abort", Entity::site, 1, 1, none};
    case Op::extend: return {"extend", Entity::symbol, 1, many, none};
    case Op::defer_successors: return {"defer_successors", Entity::none, 0, 1, none};
    case Op::poll: return {"poll", Entity::none, 0, 0, none};
    case Op::retain: return {"retain", Entity::none, 1, 1, none};
    case Op::drop: return {"drop", Entity::none, 1, 1, none};
    case Op::close_slot: return {"close_slot", Entity::none, 1, 1, none};
    case Op::drop_successor: return {"drop_successor", Entity::none, 2, 2, none};
    case Op::drop_node: return {"drop_node", Entity::symbol, 2, many, optional};
  }
  __builtin_unreachable();
}

bool has_valid_id(const Module& module, const Instruction& instruction) {
  using Kind = EntityId::Kind;
  const auto is_among = [&](Kind kind, std::size_t count) {
    return instruction.id.kind() == kind && instruction.id.index(kind) < count;
  };
  const Program& program = *module.program;
  switch (signature_of(instruction.op).entity) {
    case Entity::none: return instruction.id.kind() == Kind::none;
    case Entity::symbol: return is_among(Kind::plain, program.symbols.size());
    case Entity::family: return is_among(Kind::plain, program.symbols.numerals().size());
    case Entity::site: return is_among(Kind::plain, program.rules.size());
    case Entity::function: return is_among(Kind::function, module.functions.size());
    case Entity::table: return is_among(Kind::table, module.tables.size());
    case Entity::memo: return is_among(Kind::memo, program.memo_arities.size());
    case Entity::primitive: return is_among(Kind::primitive, program.primitives.size());
    case Entity::ground: return is_among(Kind::ground, program.grounds.size());
  }
  return false;
}

bool consumes(const Module& module, const Instruction& instruction, std::size_t index) {
  switch (instruction.op) {
    case Op::build:
    case Op::extend:
    case Op::stuck:
    case Op::update: return true;
    case Op::successor:
    case Op::all:
    case Op::drop:
    case Op::drop_successor:
    case Op::drop_node:
    case Op::close_slot: return index == 0;
    case Op::store: return index == 1;
    case Op::call: return module.functions[instruction.callee()].owns[static_cast<Var>(index)];
    default: return false;
  }
}

bool consumes(const Module& module, const Exit& exit, std::size_t index) {
  if (exit.kind == Exit::Kind::jump) return module.functions[exit.callee].owns[static_cast<Var>(index)];
  return exit.kind == Exit::Kind::result || exit.kind == Exit::Kind::go_to;
}

}  // namespace pleach::internal::ir
